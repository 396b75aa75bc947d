#pragma once

#include <string>
#include <vector>

#include "core/api/causal_lm.h"

namespace lexiscope {

/// A sentence, with how many bits less surprised the first of two models was by each token.
struct Disagreement {
    std::vector<std::string> tokens;
    std::vector<double> bits;
    double total = 0;
};

/// The sentences of readable length that favour one model most, taking turns between the two.
/// Throws unless both score the same tokens over the same vocabulary.
std::vector<Disagreement> findDisagreements(const CausalLm& first, const CausalLm& second, const TokenizedText& text,
                                            size_t count, const Progress& progress = {});

Table disagreementTable(const std::vector<Disagreement>& sentences);

}  // namespace lexiscope

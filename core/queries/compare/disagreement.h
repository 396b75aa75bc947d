#pragma once

#include <string>
#include <vector>

#include "core/api/causal_lm.h"
#include "core/runs/model_cache.h"

namespace lexiscope {

/// A sentence, with log₂ P₁ − log₂ P₂ for each token under two language models.
struct Disagreement {
    std::vector<std::string> tokens;
    std::vector<double> bits;
    double total = 0;
};

/// Returns the short sentences of the first run's validation text that most favour one model, alternating between the
/// two models. Throws unless both give probabilities over the same vocabulary.
std::vector<Disagreement> disagreementsOf(ModelCache& cache, const Run& firstRun, const Run& secondRun, size_t count,
                                          const Progress& progress = {});

Table disagreementTable(const std::vector<Disagreement>& sentences);

}  // namespace lexiscope

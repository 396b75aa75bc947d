#pragma once

#include "core/queries/common/query.h"

namespace lexiscope {

/// The likeliest tokens after a text, or at its first mask.
struct NextTokens {
    static Signature signature();
    explicit NextTokens(QueryContext& context);
    Report report(QueryContext& context) const;

    std::vector<std::pair<std::string, double>> tokens;
    bool normalised = true;  ///< False if the numbers are scores that do not sum to 1.
    std::string reach;       ///< A causal model's context, such as "2 tokens". It is empty for a masked model.
    std::optional<double>
        unseen;  ///< For an n-gram model, the probability of the words that never followed this history.
    std::string symbols;
};

}  // namespace lexiscope

#pragma once

#include "core/api/causal_lm.h"
#include "core/queries/common/query.h"
#include "core/queries/language/merging.h"

namespace lexiscope {

/// A text as a run splits it into tokens.
struct Tokenization {
    static Signature signature();
    explicit Tokenization(QueryContext& context);
    Report report(QueryContext& context) const;

    std::vector<std::pair<std::string, std::optional<WordId>>> tokens;  ///< An unknown token has no id.
    std::optional<std::vector<MergedWord>> merges;                      ///< With --explain.
};

bool usesBytePairs(const Run& run);

}  // namespace lexiscope

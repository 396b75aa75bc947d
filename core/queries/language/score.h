#pragma once

#include "core/eval/perplexity.h"
#include "core/queries/common/query.h"
#include "core/queries/language/precision_cost.h"

namespace lexiscope {

/// The probability of each token of a typed text.
struct TextScore {
    static Signature signature();
    explicit TextScore(QueryContext& context);
    Report report(QueryContext& context) const;

    ScoredText scored;
    std::optional<PrecisionCost> precisionCost;  ///< Set in a lower precision.
    std::optional<TwoWayPerplexity> bothWays;    ///< Set for a biLM; `scored` then holds only the tokens.
    std::shared_ptr<const CausalLm> causal;      ///< Null for any other kind of model.
    uint64_t fingerprint = 0;                    ///< Identifies the vocabulary, which comparable runs share.
};

}  // namespace lexiscope

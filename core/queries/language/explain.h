#pragma once

#include "core/api/causal_lm.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// The arithmetic by which an n-gram model arrives at one probability.
struct Explanation {
    static Signature signature();
    explicit Explanation(QueryContext& context);
    Report report(QueryContext& context) const;

    std::string word;
    std::string history;  ///< The words before it that the model can see.
    NgramLm::Arithmetic arithmetic;
};

}  // namespace lexiscope

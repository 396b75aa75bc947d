#pragma once

#include "core/queries/common/query.h"
#include "core/queries/compare/comparison.h"

namespace lexiscope {

/// Runs side by side on one metric.
struct Compare {
    static Signature signature();
    explicit Compare(QueryContext& context);
    Report report(QueryContext& context) const;

    Comparison comparison;
    std::string caption;
    std::vector<Disagreement> disagreements;
};

}  // namespace lexiscope

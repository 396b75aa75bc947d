#pragma once

#include "core/queries/common/query.h"
#include "core/queries/compare/layer_costs.h"

namespace lexiscope {

/// The measured time and memory of each kind of layer. Timings vary, so the workspace can store one set of them.
struct Costs {
    static Signature signature();
    explicit Costs(QueryContext& context);
    Report report(QueryContext& context) const;

    LayerCosts measured;
};

}  // namespace lexiscope

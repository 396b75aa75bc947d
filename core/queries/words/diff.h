#pragma once

#include "core/queries/common/query.h"
#include "core/queries/words/shuffled_control.h"

namespace lexiscope {

/// The words whose neighbours differ most between two runs, beside the change that chance alone makes.
struct SpaceDiff {
    static Signature signature();
    explicit SpaceDiff(QueryContext& context);
    Report report(QueryContext& context) const;

    std::optional<Run> twin;  ///< The first run with another seed.
    ShuffledControl control;
    SpaceComparison found;
};

}  // namespace lexiscope

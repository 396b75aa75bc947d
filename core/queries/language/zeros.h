#pragma once

#include "core/queries/common/query.h"

namespace lexiscope {

/// The tokens of a run's validation text to which it gives no probability. After a history that was never seen,
/// maximum likelihood gives 0 / 0, and such tokens count too.
struct ZeroProbabilities {
    static Signature signature();
    explicit ZeroProbabilities(QueryContext& context);
    Report report(QueryContext& context) const;

    double share() const { return static_cast<double>(zeros) / static_cast<double>(tokens); }

    size_t tokens;
    size_t zeros;
};

}  // namespace lexiscope

#pragma once

#include "core/queries/common/query.h"

namespace lexiscope {

/// How closely the dot product of a word vector and a context vector follows the pair's pointwise mutual information,
/// as Levy and Goldberg (2014) predict for skip-gram. Both figures are Pearson correlations over a fixed sample of
/// pairs.
struct PmiFit {
    static Signature signature();
    explicit PmiFit(QueryContext& context);
    Report report(QueryContext& context) const;

    size_t pairs;
    double withPmi;
    double withLogCount;
};

}  // namespace lexiscope

#pragma once

#include "core/eval/mistakes.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// A task model's score, confusion matrix and worst mistakes.
struct Mistakes {
    static Signature signature();
    explicit Mistakes(QueryContext& context);
    Report report(QueryContext& context) const;

    Warnings warnings;
    Diagnosis diagnosis;
};

Setting layerWeightsOption();
std::vector<double> chosenLayerWeights(const Settings& options);

}  // namespace lexiscope

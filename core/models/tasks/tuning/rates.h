#pragma once

// ULMFiT's methods against catastrophic forgetting (Howard and Ruder 2018): discriminative fine-tuning, slanted
// triangular learning rates and gradual unfreezing. The schedule here decays to zero; the paper's to 1/32 of its peak.

#include "core/nn/schedule.h"

namespace lexiscope::neural {

/// The settings --pretrained and --freeze, and those of the three methods.
Declaration tuningRateDeclaration();

/// The learning rate of each parameter group: the embeddings, each layer from the lowest, and the head.
class TuningRates {
public:
    TuningRates(const Settings& settings, size_t layers);

    size_t parts() const { return layers_ + 2; }
    std::string partName(size_t part) const;
    /// The number of groups, from the lowest, that are frozen throughout.
    size_t frozen() const { return frozen_; }
    /// Whether the run is still in the language-model fine-tuning stage, which uses no labels.
    bool modelsLanguage(double progress) const { return progress < lmFraction_; }
    std::vector<double> at(const nn::Schedule& schedule, double progress) const;

private:
    Settings settings_;
    size_t layers_;
    size_t frozen_;
    double lmFraction_;
};

}  // namespace lexiscope::neural

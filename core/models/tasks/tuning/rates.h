#pragma once

// ULMFiT's ways of tuning a network without wrecking it (Howard and Ruder 2018). The slanted triangle is the training
// loop's own rise and fall, which ends at zero where the paper's ends at a 32nd of the peak.

#include "core/nn/schedule.h"

namespace lexiscope::neural {

/// --pretrained, --freeze and the three methods.
Declaration tuningRateDeclaration();

/// The learning rate of each part of a network: its input table, each layer from the lowest, and its head.
class TuningRates {
public:
    TuningRates(const Settings& settings, size_t layers);

    size_t parts() const { return layers_ + 2; }
    std::string partName(size_t part) const;
    /// How many of the lowest parts never learn.
    size_t frozen() const { return frozen_; }
    /// Whether the run is still tuning its language model, and has not yet seen a label.
    bool modelsLanguage(double progress) const { return progress < languageShare_; }
    std::vector<double> at(const nn::Schedule& schedule, double progress) const;

private:
    Settings settings_;
    size_t layers_;
    size_t frozen_;
    double languageShare_;
};

}  // namespace lexiscope::neural

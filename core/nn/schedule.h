#pragma once

#include "core/base/settings.h"

namespace lexiscope::nn {

/// The settings of the training loop.
Declaration trainingDeclaration();

/// The settings that end training: --tokens, --epochs, --steps and --max-seconds.
std::vector<std::string> lengthSettings();

/// How long a run is, and its learning rate on the way. Training ends with the first of its limits, and the rate falls
/// towards whichever that will be.
class Schedule {
public:
    /// Throws if nothing would end the run.
    Schedule(const Settings& settings, uint64_t stepsPerEpoch, size_t tokensPerStep);

    /// From 0 to 1. `reserve` is the time that must be left at the end.
    double progress(uint64_t steps, double seconds, double reserve) const;
    double rate(double progress) const;

    uint64_t mostSteps() const { return steps_; }
    /// Infinite if there is no budget.
    double mostSeconds() const { return seconds_; }

private:
    uint64_t steps_ = UINT64_MAX;
    double seconds_;
    double peak_;
    double warmUp_;
    std::string shape_;
};

}  // namespace lexiscope::nn

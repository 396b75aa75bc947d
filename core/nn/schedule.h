#pragma once

#include "core/base/settings.h"

namespace lexiscope::nn {

/// The settings of the training loop.
Declaration trainingDeclaration();

/// The settings that end training: --tokens, --epochs, --steps and --max-seconds.
std::vector<std::string> lengthSettings();

/// A run's length and its learning rate schedule. Training ends at the first limit that is reached, and the learning
/// rate decays towards that point.
class Schedule {
public:
    /// Throws if nothing would end the run.
    Schedule(const Settings& settings, uint64_t stepsPerEpoch, size_t tokensPerStep);

    /// Returns the fraction of the run that is done. `reserve` is the seconds to leave for the final evaluation.
    double progress(uint64_t steps, double seconds, double reserve) const;
    double rate(double progress) const;

    uint64_t mostSteps() const { return steps_; }
    /// Returns the time limit, or infinity if there is none.
    double mostSeconds() const { return seconds_; }

private:
    uint64_t steps_ = UINT64_MAX;
    double seconds_;
    double peak_;
    double warmUp_;
    std::string shape_;
};

}  // namespace lexiscope::nn

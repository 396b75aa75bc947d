// Reads the task scores that runs recorded, and summarises them over several seeds.
#pragma once

#include <cmath>

#include "core/store/metrics.h"
#include "core/store/runs.h"

namespace lexiscope {

/// Returns the metric's last value at or before a step.
std::optional<double> valueAt(const Curves& curves, const std::string& name, uint64_t step);
/// Returns the step of the run's default snapshot.
uint64_t chosenStep(Workspace& workspace, const Run& run);
/// Returns the name of the task's main metric, such as "accuracy".
std::string mainMetric(const Curves& curves);
/// Formats a score as a percentage, unless it is a correlation.
std::string formatScore(const std::string& metric, double value);

/// Returns whether two runs differ only in their seed, or in --controls, which does not affect training.
bool isSameExperiment(const Run& a, const Run& b);

struct LearnedScalarMix {
    std::vector<double> weights;
    double gamma;
};

/// Returns the scalar mix of layers in the run's default snapshot, if the run learned one.
std::optional<LearnedScalarMix> learnedScalarMix(Workspace& workspace, const Run& run, const Curves& curves);

/// The mean and range of a score over several seeds.
struct Spread {
    double mean = NAN;
    double least = NAN;
    double most = NAN;

    static Spread of(const std::vector<double>& values);
    double range() const { return most - least; }
};

Cell spreadCell(const Spread& spread);

}  // namespace lexiscope

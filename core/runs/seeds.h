// A task's scores as its runs recorded them, and over several seeds.
#pragma once

#include <cmath>

#include "core/store/metrics.h"
#include "core/store/runs.h"

namespace lexiscope {

/// The value at a step, or else the last before it.
std::optional<double> valueAt(const Curves& curves, const std::string& name, uint64_t step);
/// That of the snapshot with which the run answers.
uint64_t chosenStep(Workspace& workspace, const Run& run);
/// The one by which the task is judged, such as "accuracy".
std::string judgingMetric(const Curves& curves);
/// As a percentage, unless it is a correlation.
std::string formatScore(const std::string& metric, double value);

/// Controls have no sway over a run, so they may differ too.
bool areSeedsOfOne(const Run& a, const Run& b);

struct LearnedMix {
    std::vector<double> weights;
    double gamma;
};

/// That of the snapshot with which the run answers, if it has one.
std::optional<LearnedMix> learnedMix(Workspace& workspace, const Run& run, const Curves& curves);

/// A figure over several seeds.
struct Spread {
    double mean = NAN;
    double least = NAN;
    double most = NAN;

    static Spread of(const std::vector<double>& values);
    double range() const { return most - least; }
};

Cell spreadCell(const Spread& spread);

}  // namespace lexiscope

#pragma once

#include "core/api/family.h"
#include "core/nn/schedule.h"
#include "core/nn/training.h"

namespace lexiscope::neural {

/// Has a family learn by an objective that is made from the data and the settings, and that knows its `sizes()`.
template <typename SomeObjective>
Family learningBy(Family family) {
    family.lengthSettings = nn::lengthSettings();
    family.measure = [](const TrainingData& data, const Settings& settings) {
        return SomeObjective(data, settings).sizes();
    };
    family.timeTrial = [](const TrainingData& data, const Settings& settings) {
        SomeObjective objective(data, settings);
        return nn::timeTrial(objective, settings);
    };
    // NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved, which the check cannot see in a template.
    family.train = [](const TrainingData& data, const Settings& settings, std::optional<Snapshot> from,
                      TrainingSink& sink) {
        SomeObjective objective(data, settings);
        return nn::train(objective, settings, std::move(from), sink);
    };
    return family;
}

}  // namespace lexiscope::neural

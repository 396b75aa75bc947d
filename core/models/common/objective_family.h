#pragma once

#include "core/api/family.h"
#include "core/nn/schedule.h"
#include "core/nn/training.h"

namespace lexiscope::neural {

/// Fills in a family's training functions from an objective, which must have `sizes()`. The objective's constructor
/// takes any `extra` arguments, and then the data and the settings.
template <typename SomeObjective, typename... Extra>
Family learningBy(Family family, const Extra&... extra) {
    family.lengthSettings = nn::lengthSettings();
    family.measure = [=](const TrainingData& data, const Settings& settings) {
        return SomeObjective(extra..., data, settings).sizes();
    };
    family.timeTrial = [=](const TrainingData& data, const Settings& settings) {
        SomeObjective objective(extra..., data, settings);
        return nn::timeTrial(objective, settings);
    };
    // NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved, which the check cannot see in a template.
    family.train = [=](const TrainingData& data, const Settings& settings, std::optional<Snapshot> from,
                       TrainingSink& sink) {
        SomeObjective objective(extra..., data, settings);
        return nn::train(objective, settings, std::move(from), sink);
    };
    return family;
}

}  // namespace lexiscope::neural

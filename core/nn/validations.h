#pragma once

#include "core/nn/objective.h"
#include "core/nn/schedule.h"

namespace lexiscope::nn {

/// When a run validates, and on what.
struct Validations {
    size_t count;
    bool atSnapshots;  ///< Whether each kept snapshot is validated too.
    bool sampled;

    /// A run that validates only once has no use for a sample.
    static bool suitsSample(const Objective& objective, const Settings& settings) {
        return objective.hasValidationSample() &&
               (settings.count("validations") != 1 || settings.count("snapshots") > 1);
    }

    std::string role() const { return sampled ? "valid-sample" : "valid"; }
    size_t tokensEach(const Objective& objective) const {
        return objective.evaluationSize("train") + objective.evaluationSize(role());
    }
    /// Returns the number of tokens that are scored after the last step and its validation.
    size_t tokensAtEnd(const Objective& objective) const {
        return objective.evaluationSize("test") + (sampled ? objective.evaluationSize("valid") : 0);
    }
};

/// The cost of scoring some tokens, in steps of training.
double stepsToScore(const Objective& objective, size_t tokens);

/// Under a budget of tokens, there are only as many validations as fit in a quarter of the arithmetic of training.
/// A curve needs some points, so the first four may take nearly half. With a sample, the whole text is still to be
/// scored, so these shares are halved; they then hold under any limit, unless the number of validations was given.
Validations planValidations(const Objective& objective, const Settings& settings, const Schedule& schedule,
                            bool sampled);

}  // namespace lexiscope::nn

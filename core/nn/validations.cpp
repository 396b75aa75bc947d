#include "core/nn/validations.h"

#include <algorithm>
#include <cmath>

namespace lexiscope::nn {

double stepsToScore(const Objective& objective, size_t tokens) {
    return objective.evaluationCost() * static_cast<double>(tokens) / static_cast<double>(objective.tokensPerStep());
}

Validations planValidations(const Objective& objective, const Settings& settings, const Schedule& schedule,
                            bool sampled) {
    constexpr size_t usualCount = 12;
    const size_t given = settings.count("validations");
    Validations plan{given > 0 ? given : usualCount, true, sampled};
    const bool budgeted = settings.count("tokens") > 0;
    if (!budgeted && (given > 0 || !sampled)) return plan;
    const double steps = budgeted ? settings.real("tokens") / static_cast<double>(objective.tokensPerStep())
                                  : static_cast<double>(schedule.mostSteps());
    const double affordable = steps / (sampled ? 8 : 4) / stepsToScore(objective, plan.tokensEach(objective));
    const double wanted = std::max({1.0, affordable, std::min(4.0, std::round(1.8 * affordable))});
    return wanted < static_cast<double>(plan.count) ? Validations{static_cast<size_t>(wanted), false, sampled} : plan;
}

}  // namespace lexiscope::nn

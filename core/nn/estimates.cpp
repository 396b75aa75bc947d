// What a run will need in memory, disk space and time, worked out before it starts.

#include <cmath>

#include "core/base/stopwatch.h"
#include "core/nn/learner.h"
#include "core/nn/training.h"
#include "core/nn/validations.h"

namespace lexiscope::nn {

Estimate measure(Objective& objective, const Settings& settings, size_t floatsPerToken) {
    [[maybe_unused]] const Schedule checked(settings, objective.stepsPerEpoch(), objective.tokensPerStep());
    const uint64_t count = objective.parameters().count();
    const uint64_t moments = settings.text("optimizer") == "sgd" ? 0 : 2;
    const uint64_t mean = settings.real("average") > 0 ? 1 : 0;
    // The gradients and moments of frozen weights are never touched, and so take no memory.
    uint64_t learned = 0;
    for (const Parameters::Entry& entry : objective.parameters().entries())
        learned += entry.lrMultiplier != 0 ? entry.rows * entry.columns : 0;
    const uint64_t floats = (2 + mean) * count + (moments + Learner::shardCount(objective, settings)) * learned;
    // Validation keeps about half as much for each of the tokens that it reads at once, and has buffers of its own. In
    // a deep network it keeps far less, since each layer reuses the room of the one before.
    const uint64_t scored =
        std::min<uint64_t>(2048, objective.evaluationSize("train") + objective.evaluationSize("valid"));
    const uint64_t activations =
        3 * objective.tokensPerStep() * floatsPerToken / 2 + scored * std::min<size_t>(floatsPerToken / 2, 32768);
    const uint64_t bufferBytes = 12'000 * scored;
    return {.parameters = count,
            .memoryBytes = sizeof(float) * (floats + activations) + bufferBytes,
            .diskBytes = sizeof(float) * count * (settings.count("snapshots") + 2 * (1 + moments + mean))};
}

double timeTrial(Objective& objective, const Settings& settings) {
    const Schedule schedule(settings, objective.stepsPerEpoch(), objective.tokensPerStep());
    objective.initialise(Random(settings.count("seed")));
    Learner learner(objective, settings);
    // The first step is slow, as it touches all memory for the first time.
    double fastest = INFINITY;
    const Stopwatch trial;
    for (uint64_t step = 0; step < 2 || (step < 4 && trial.seconds() < 1); ++step) {
        const Stopwatch watch;
        learner.step(step, 0);
        fastest = std::min(fastest, watch.seconds());
    }
    const Validations plan =
        planValidations(objective, settings, schedule, Validations::suitsSample(objective, settings));
    const double steps = static_cast<double>(schedule.mostSteps()) +
                         stepsToScore(objective, plan.count * plan.tokensEach(objective) + plan.tokensAtEnd(objective));
    return std::min(schedule.mostSeconds(), steps * fastest);
}

}  // namespace lexiscope::nn

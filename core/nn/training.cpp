#include "core/nn/training.h"

#include <cmath>

#include "core/base/stopwatch.h"
#include "core/kernels/precision.h"
#include "core/nn/learner.h"
#include "core/nn/validations.h"

namespace lexiscope::nn {
namespace {

/// The state of the training loop, apart from the weights and the learner's state.
struct Cursor {
    uint64_t steps = 0;
    double progress = 0;
    double seconds = 0;       ///< The time that counts against --max-seconds.
    double checkSeconds = 0;  ///< The part of that spent validating and saving.
    double lastCheckSeconds = 0;
    double bestLoss = 1e300;
    size_t sinceBest = 0;
    double recentLoss = 0;  ///< Summed over the steps since the curve's last point.
    size_t recentSteps = 0;
    double smoothLoss = 0;          ///< A moving average, so that one bad batch is not taken for divergence.
    bool sampled = false;           ///< Whether validation reads only the sample of its text.
    double lastScoringSeconds = 0;  ///< The part of `lastCheckSeconds` that grows with the text.
    // The position of the best snapshot.
    uint64_t bestStep = 0;
    double bestEpoch = 0;
    double bestSeconds = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cursor, steps, progress, seconds, checkSeconds, lastCheckSeconds, bestLoss,
                                   sinceBest, recentLoss, recentSteps, smoothLoss, sampled, lastScoringSeconds,
                                   bestStep, bestEpoch, bestSeconds)

/// A run that began before there were samples goes on scoring its whole text, with which its best loss was measured.
Cursor storedCursor(nlohmann::json stored) {
    const nlohmann::json initial = Cursor();
    for (const char* later : {"sampled", "lastScoringSeconds", "bestStep", "bestEpoch", "bestSeconds"})
        stored.emplace(later, initial.at(later));
    return stored;
}

/// Whether progress from `from` to `to` reaches the end of one of `intervals` equal parts of [0, 1].
bool crossesInterval(double from, double to, size_t intervals) {
    const auto count = static_cast<double>(intervals);
    return std::floor(to * count + 1e-9) > std::floor(from * count + 1e-9);
}

class Loop {
public:
    Loop(Objective& objective, const Settings& settings, TrainingSink& sink)
        : objective_(objective),
          settings_(settings),
          sink_(sink),
          schedule_(settings, objective.stepsPerEpoch(), objective.tokensPerStep()),
          learner_(objective, settings) {}

    void start() {
        cursor_.sampled = Validations::suitsSample(objective_, settings_);
        objective_.initialise(Random(settings_.count("seed")));
        record(objective_.parameterMetrics());
        record(objective_.costlyMetrics(weights()));
        sink_.save({.weights = weights(), .cursor = nlohmann::json(cursor_), .keep = settings_.count("snapshots") > 1});
    }

    void restore(const Snapshot& snapshot) {
        objective_.restore(snapshot.weights);
        cursor_ = storedCursor(snapshot.cursor);
        cursor_.sampled = cursor_.sampled && objective_.hasValidationSample();
        position_ = snapshot.position;
        savedAt_ = position_.step;
        if (cursor_.steps > 0 && cursor_.progress < 1) learner_.restore(snapshot.state);
    }

    Outcome run() {
        validations_ = planValidations(objective_, settings_, schedule_, cursor_.sampled);
        if (settings_.text("precision") == "bfloat16" && !kernels::hasBfloat16() && cursor_.progress < 1)
            sink_.warn(fmt::format(
                "The run was set up for bfloat16, which this processor lacks, so it uses float32 from step {}.",
                cursor_.steps + 1));
        while (cursor_.progress < 1) {
            if (sink_.stopRequested()) {
                record(objective_.parameterMetrics());
                if (position_.step != savedAt_) save({.keep = false});
                return Outcome::Stopped;
            }
            const double before = cursor_.progress;
            step();
            sink_.advance(position_, cursor_.progress);
            const bool keep = crossesInterval(before, cursor_.progress, settings_.count("snapshots"));
            // Under a time limit, validation is skipped once it has taken a fifth of the time.
            const bool affordable = std::isinf(schedule_.mostSeconds()) || cursor_.checkSeconds < cursor_.seconds / 5;
            const bool due = crossesInterval(before, cursor_.progress, validations_.count);
            if (validations_.atSnapshots ? keep || (affordable && due) : due) {
                check(keep);
            } else if (keep) {
                requireSoundWeights();
                save({});
            }
        }
        finish();
        return Outcome::Finished;
    }

private:
    /// Scores the whole texts with the snapshot that queries will use.
    void finish() {
        if (validations_.tokensAtEnd(objective_) == 0) return;
        const Tensors chosen = sink_.chosenWeights();
        const Position best{cursor_.bestStep, cursor_.bestEpoch, cursor_.bestSeconds};
        if (validations_.sampled) evaluate("valid", chosen, best.step > 0 ? best : position_);
        evaluate("test", chosen, position_);
    }

    void step() {
        const Stopwatch watch;
        const double loss = learner_.step(cursor_.steps, objective_.learningRate(schedule_, cursor_.progress));
        if (const double share = settings_.real("average");
            share > 0 && (learner_.isAveraging() || cursor_.sinceBest > 1 || cursor_.progress >= 1 - share))
            learner_.average();
        ++cursor_.steps;
        position_ = {position_.step + learner_.tokens(),
                     static_cast<double>(cursor_.steps) / static_cast<double>(objective_.stepsPerEpoch()),
                     position_.seconds + watch.seconds()};
        tick();
        const double before = cursor_.progress;
        cursor_.progress = std::max(before, schedule_.progress(cursor_.steps, cursor_.seconds, reserve()));
        cursor_.recentLoss += loss;
        ++cursor_.recentSteps;
        cursor_.smoothLoss = smoothedWith(loss);
        const bool sound = isSound(cursor_.smoothLoss);

        constexpr size_t curvePoints = 200;
        if (sound && cursor_.steps > 1 && !crossesInterval(before, cursor_.progress, curvePoints)) return;
        const double mean =
            std::exchange(cursor_.recentLoss, 0) / static_cast<double>(std::exchange(cursor_.recentSteps, 0));
        if (std::isfinite(mean)) sink_.record("train/loss", position_, mean);
        if (!sound) throw diverged(loss);
        record(objective_.parameterMetrics());
    }

    double smoothedWith(double loss) const {
        return cursor_.smoothLoss +
               (loss - cursor_.smoothLoss) * std::min(0.5, static_cast<double>(objective_.tokensPerStep()) / 500);
    }

    bool isSound(double loss) const { return loss < 3 * objective_.chanceLoss() + 1; }

    /// Throws if the latest update diverged. A step's own loss cannot show that, as it precedes the update.
    void requireSoundWeights() {
        if (const double loss = learner_.lossAt(cursor_.steps); !isSound(smoothedWith(loss))) throw diverged(loss);
    }

    Error diverged(double loss) const {
        return Error(
            "Training diverged at step {}: the loss is {}, where a uniform prediction gives {:.1f}. Try a lower --lr, "
            "such as {:g}.",
            cursor_.steps, std::isfinite(loss) ? fmt::format("{:.1f}", loss) : "no longer a number",
            objective_.chanceLoss(),
            std::min(settings_.real("lr") / 10, settings_.text("optimizer") == "sgd" ? 1 : 0.003));
    }

    /// Validates and saves.
    void check(bool keep) {
        const Stopwatch watch;
        requireSoundWeights();
        learner_.releaseActivations();
        bool best = false;
        record(objective_.parameterMetrics());
        record(objective_.costlyMetrics(weights()));
        const Stopwatch scoring;
        evaluate("train", weights(), position_);
        const Objective::Scores scores = evaluate(validations_.role(), weights(), position_);
        cursor_.lastScoringSeconds = scoring.seconds();
        const bool validates = objective_.evaluationSize("valid") > 0;
        if (const auto loss = validates ? objective_.selectionMetric(scores) : std::nullopt) {
            best = *loss < cursor_.bestLoss;
            if (best) markBest(*loss);
            cursor_.sinceBest = best || !std::isfinite(*loss) ? 0 : cursor_.sinceBest + 1;
        }
        if (cursor_.sinceBest > 0 && cursor_.sinceBest == settings_.count("patience") && cursor_.progress < 1) {
            sink_.warn(
                fmt::format("Training stopped early, as validation had not improved in {} tries. The run answers with "
                            "its best snapshot.",
                            cursor_.sinceBest));
            cursor_.progress = 1;
        }
        tick();
        save({.keep = keep || cursor_.progress == 1, .best = best});
        cursor_.checkSeconds += cursor_.lastCheckSeconds = watch.seconds();
    }

    void markBest(double loss) {
        cursor_.bestLoss = loss;
        cursor_.bestStep = position_.step;
        cursor_.bestEpoch = position_.epoch;
        cursor_.bestSeconds = position_.seconds;
    }

    Objective::Scores evaluate(const std::string& role, const Tensors& chosen, const Position& at) {
        if (objective_.evaluationSize(role) == 0) return {};
        Objective::Scores scores = objective_.evaluate(role, chosen, {.onReport = [this](std::string_view, double) {
                                                           sink_.advance(position_, cursor_.progress);
                                                       }});
        for (const auto& [name, value] : scores) sink_.record(fmt::format("{}/{}", role, name), at, value);
        return scores;
    }

    void record(const Objective::Scores& scores) {
        for (const auto& [name, value] : scores) sink_.record(name, position_, value);
    }

    void save(Snapshot snapshot) {
        snapshot.position = position_;
        snapshot.weights = weights();
        if (cursor_.progress < 1) snapshot.state = learner_.state();
        snapshot.cursor = nlohmann::json(cursor_);
        sink_.save(snapshot);
        savedAt_ = position_.step;
    }

    Tensors weights() const {
        Tensors all = objective_.constants();
        all.merge(learner_.weights());
        return all;
    }

    /// Returns the seconds needed for the last validation and for finish().
    double reserve() const {
        return cursor_.lastCheckSeconds +
               cursor_.lastScoringSeconds * static_cast<double>(validations_.tokensAtEnd(objective_)) /
                   static_cast<double>(std::max<size_t>(1, validations_.tokensEach(objective_)));
    }

    void tick() {
        cursor_.seconds += sinceTick_.seconds();
        sinceTick_.restart();
    }

    Objective& objective_;
    const Settings& settings_;
    TrainingSink& sink_;
    Schedule schedule_;
    Validations validations_{};
    Learner learner_;
    Cursor cursor_;
    Position position_;
    uint64_t savedAt_ = 0;
    Stopwatch sinceTick_;
};

}  // namespace

Outcome train(Objective& objective, const Settings& settings, std::optional<Snapshot> from, TrainingSink& sink) {
    Loop loop(objective, settings, sink);
    from ? loop.restore(*from) : loop.start();
    from.reset();
    return loop.run();
}

}  // namespace lexiscope::nn

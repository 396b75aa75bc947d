#include "core/nn/schedule.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/error.h"

namespace lexiscope::nn {

Declaration trainingDeclaration() {
    return {
        Setting{"tokens", "Tokens", 0,
                "Maximum tokens to train on; 0 sets no limit. The default is lower for a large vocabulary."}
            .atMost(1e14),
        Setting{"epochs", "Epochs", 12, "Maximum passes over the training data; 0 sets no limit."}.atMost(1e6),
        Setting{"steps", "Steps", 0, "Maximum number of updates; 0 sets no limit."}.atMost(1e12).asAdvanced(),
        Setting{"max-seconds", "Time limit", 0.0,
                "Maximum seconds, to which the schedule adapts; 0 sets no limit. Results then vary by machine."}
            .atMost(1e8)
            .asAdvanced(),
        Setting{"batch", "Batch size", 32, "The number of sequences in each step."}.between(1, 1e6).asAdvanced(),
        Setting{"shards", "Shards", 0,
                "Parts into which a batch is split, for one core each; 0 takes up to 16, as the batch allows. The "
                "result depends on this and not on --threads."}
            .atMost(256)
            .asAdvanced(),
        Setting{"optimizer", "Optimiser", "adamw",
                "Stochastic gradient descent; AdamW with β₁ = 0.9 and β₂ = 0.99; or Muon for the hidden layers' "
                "matrices, with AdamW for the rest."}
            .oneOf({"sgd", "adamw", "muon"})
            .asAdvanced(),
        Setting{"lr", "Learning rate", 0.003, "The peak learning rate, after warm-up."}.atMost(1e6).asAdvanced(),
        Setting{"warmup", "Warm-up", 0.03, "The fraction of the run over which the learning rate rises."}
            .atMost(0.99)
            .asAdvanced(),
        Setting{"schedule", "Schedule", "linear", "How the learning rate decays to zero after the warm-up, if at all."}
            .oneOf({"linear", "cosine", "constant"})
            .asAdvanced(),
        Setting{
            "average", "Weight averaging", 0.0,
            "Average the weights over this last fraction of training, or once validation stalls twice; 0 disables it."}
            .atMost(1)
            .asAdvanced(),
        Setting{"clip", "Gradient clipping", 1.0, "Maximum gradient norm; 0 disables clipping."}.asAdvanced(),
        Setting{"weight-decay", "Weight decay", 0.1,
                "Decoupled weight decay: each step shrinks the weights by this times the learning rate."}
            .atMost(100)
            .asAdvanced(),
        Setting{"precision", "Precision", "auto",
                "bfloat16 and int16 round the operands of large matrix products in training. auto chooses the fastest "
                "on this processor."}
            .oneOf({"auto", "float32", "bfloat16", "int16"})
            .asAdvanced(),
        Setting{"validations", "Validations", 12,
                "How many times in the run to score the validation set and save; 0 takes up to 12, as the run's length "
                "allows."}
            .atMost(10000)
            .asAdvanced(),
        Setting{"patience", "Patience", 4,
                "Early stopping: stop after this many validations without improvement; 0 disables it."}
            .atMost(10000)
            .asAdvanced(),
        Setting{
            "snapshots", "Snapshots", 4,
            "Snapshots kept besides the best, evenly spaced up to the last. Above 1, the untrained one is kept too."}
            .between(1, 1000)
            .asAdvanced(),
    };
}

std::vector<std::string> lengthSettings() {
    return {"tokens", "epochs", "steps", "max-seconds"};
}

Schedule::Schedule(const Settings& settings, uint64_t stepsPerEpoch, size_t tokensPerStep)
    : seconds_(settings.real("max-seconds") > 0 ? settings.real("max-seconds") : INFINITY),
      peak_(settings.real("lr")),
      warmUp_(settings.real("warmup")),
      shape_(settings.text("schedule")) {
    const uint64_t budgeted = (settings.count("tokens") + tokensPerStep - 1) / std::max<size_t>(1, tokensPerStep);
    const uint64_t steps = settings.count("steps");
    for (const uint64_t limit : {budgeted, steps, settings.count("epochs") * stepsPerEpoch}) {
        if (limit > 0) steps_ = std::min(steps_, limit);
    }
    if (steps_ == UINT64_MAX && std::isinf(seconds_))
        throw UsageError("Nothing would end this run. Set --tokens, --epochs, --steps or --max-seconds above 0.");
}

double Schedule::progress(uint64_t steps, double seconds, double reserve) const {
    const double usable = std::max(seconds_ / 2, seconds_ - reserve);
    return std::min(1.0, std::max(static_cast<double>(steps) / static_cast<double>(steps_), seconds / usable));
}

double Schedule::rate(double progress) const {
    // The schedule is read at the middle of the step, so that the first and last learning rates are not zero.
    progress = std::min(1.0, progress + 0.5 / static_cast<double>(steps_));
    if (progress < warmUp_) return peak_ * progress / warmUp_;
    const double fallen = (progress - warmUp_) / (1 - warmUp_);
    return peak_ * (shape_ == "linear"   ? 1 - fallen
                    : shape_ == "cosine" ? (1 + std::cos(std::numbers::pi * fallen)) / 2
                                         : 1);
}

}  // namespace lexiscope::nn

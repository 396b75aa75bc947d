#include "core/nn/schedule.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/error.h"

namespace lexiscope::nn {

Declaration trainingDeclaration() {
    return {
        {.name = "tokens",
         .label = "Tokens",
         .initial = 0,
         .help = "Tokens to train on, at most; 0 sets no limit. The default is lower for a large vocabulary.",
         .max = 1e14},
        {.name = "epochs",
         .label = "Epochs",
         .initial = 12,
         .help = "Passes over the text, at most; 0 sets no limit.",
         .max = 1e6},
        {.name = "steps",
         .label = "Steps",
         .initial = 0,
         .help = "Updates, at most; 0 sets no limit.",
         .max = 1e12,
         .advanced = true},
        {.name = "max-seconds",
         .label = "Seconds",
         .initial = 0.0,
         .help =
             "A time limit that the schedule fits itself to; 0 sets none. Under one, results depend on the machine.",
         .max = 1e8,
         .advanced = true},
        {.name = "batch",
         .label = "Batch",
         .initial = 32,
         .help = "Sequences in each step.",
         .min = 1,
         .max = 1e6,
         .advanced = true},
        {.name = "shards",
         .label = "Shards",
         .initial = 0,
         .help = "Parts into which a batch is split, for one core each; 0 takes up to 16, as the batch allows. The "
                 "result depends on this and not on --threads.",
         .max = 256,
         .advanced = true},
        {.name = "optimizer",
         .label = "Optimiser",
         .initial = "adamw",
         .help = "Plain gradient descent, or AdamW with β = 0.9 and 0.99.",
         .choices = {"sgd", "adamw"},
         .advanced = true},
        {.name = "lr",
         .label = "Learning rate",
         .initial = 0.003,
         .help = "The step size at its peak, on the mean loss.",
         .max = 1e6,
         .advanced = true},
        {.name = "warmup",
         .label = "Warm-up",
         .initial = 0.03,
         .help = "The share of the run over which the rate rises.",
         .max = 0.99,
         .advanced = true},
        {.name = "schedule",
         .label = "Schedule",
         .initial = "linear",
         .help = "How the rate then falls to zero, if at all.",
         .choices = {"linear", "cosine", "constant"},
         .advanced = true},
        {.name = "clip",
         .label = "Clipping",
         .initial = 1.0,
         .help = "A longer gradient is shortened to this; 0 never does.",
         .advanced = true},
        {.name = "weight-decay",
         .label = "Weight decay",
         .initial = 0.1,
         .help = "Each step shrinks the weights by this times the rate.",
         .max = 100,
         .advanced = true},
        {.name = "precision",
         .label = "Precision",
         .initial = "float32",
         .help =
             "bfloat16 rounds the operands of large products in training, which is faster on processors that have it.",
         .choices = {"float32", "bfloat16"},
         .advanced = true},
        {.name = "validations",
         .label = "Validations",
         .initial = 12,
         .help = "How often in the run to validate and save.",
         .min = 1,
         .max = 10000,
         .advanced = true},
        {.name = "patience",
         .label = "Patience",
         .initial = 4,
         .help = "Stop after this many validations without a new best; 0 never does.",
         .max = 10000,
         .advanced = true},
        {.name = "snapshots",
         .label = "Snapshots",
         .initial = 4,
         .help =
             "How many to keep besides the best, evenly spaced up to the last. Above 1, the untrained one is kept too.",
         .min = 1,
         .max = 1000,
         .advanced = true},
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
    for (const uint64_t limit : {budgeted, settings.count("steps"), settings.count("epochs") * stepsPerEpoch}) {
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
    // At the middle of the step, so that neither the first nor the last is wasted.
    progress = std::min(1.0, progress + 0.5 / static_cast<double>(steps_));
    if (progress < warmUp_) return peak_ * progress / warmUp_;
    const double fallen = (progress - warmUp_) / (1 - warmUp_);
    return peak_ * (shape_ == "linear"   ? 1 - fallen
                    : shape_ == "cosine" ? (1 + std::cos(std::numbers::pi * fallen)) / 2
                                         : 1);
}

}  // namespace lexiscope::nn

#pragma once

#include <deque>

#include "core/nn/objective.h"
#include "core/nn/optimiser.h"

namespace lexiscope::nn {

/// Takes training steps. Each thread runs the whole network on its share of the batch, so threads meet only to update.
class Learner {
public:
    Learner(Objective& objective, const Settings& settings);

    /// Each holds its own copy of the gradients.
    static size_t shardCount(const Objective& objective, const Settings& settings);

    /// Returns the mean loss before the update, or NaN if it or its gradient is not finite.
    double step(uint64_t index, double rate);

    /// Adds the present weights to a running mean, which from then on stands for them (Polyak and Juditsky 1992).
    void average();
    bool isAveraging() const { return averaged_ > 0; }
    /// Valid until the next step.
    Tensors weights() const;

    /// How many the latest step read.
    size_t tokens() const;

    /// Valid until the next step.
    Tensors state() const;
    /// The objective must have been given the same snapshot's weights.
    void restore(const Tensors& state);

private:
    struct Worker {
        Worker(const Parameters& parameters, Shard part)
            : shard(std::move(part)), gradients(parameters), tape(parameters, gradients) {}

        Shard shard;
        Gradients gradients;
        Tape tape;
        double loss = 0;
        size_t predictions = 0;
    };

    Objective& objective_;
    bool rounds_;
    Random random_;
    Optimiser optimiser_;
    std::deque<Worker> workers_;
    Matrix mean_;
    uint64_t averaged_ = 0;
};

}  // namespace lexiscope::nn

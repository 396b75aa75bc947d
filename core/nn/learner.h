#pragma once

#include <deque>

#include "core/nn/objective.h"
#include "core/nn/optimiser.h"

namespace lexiscope::nn {

/// Takes training steps. A batch is split into shards, and a thread runs the whole network on one shard at a time. The
/// shards' gradients are added in a fixed order, so the result does not depend on how many threads there are.
class Learner {
public:
    Learner(Objective& objective, const Settings& settings);

    /// Each holds its own copy of the gradients. Their number follows from the data and settings, never the machine.
    static size_t shardCount(Objective& objective, const Settings& settings);

    /// Returns the mean loss before the update, or NaN if it or its gradient is not finite.
    double step(uint64_t index, double rate);
    /// The mean loss that the step would have. Nothing changes.
    double lossAt(uint64_t index);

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

    void split(size_t shards);
    /// Runs the forward and backward passes, and returns the mean loss and the number of predictions.
    std::pair<double, size_t> differentiate(uint64_t index);

    Objective& objective_;
    size_t batch_;
    int threads_;
    bool rounds_;
    Random random_;
    Optimiser optimiser_;
    std::deque<Worker> workers_;
    Matrix mean_;
    uint64_t averaged_ = 0;
};

}  // namespace lexiscope::nn

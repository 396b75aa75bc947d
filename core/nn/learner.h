#pragma once

#include <deque>

#include "core/kernels/precision.h"
#include "core/nn/objective.h"
#include "core/nn/optimiser.h"

namespace lexiscope::nn {

/// Takes training steps with data parallelism: each thread runs the whole network on one shard of the batch at a time.
/// The shards' gradients are added in a fixed order, so the result does not depend on the number of threads.
class Learner {
public:
    Learner(Objective& objective, const Settings& settings);

    /// Returns the number of shards, each with its own gradients. It depends on the data and settings, not the machine.
    static size_t shardCount(Objective& objective, const Settings& settings);

    /// Updates the weights. Returns the mean loss before the update, or NaN if it or its gradient is not finite.
    double step(uint64_t index, double learningRate);
    /// Returns the mean loss of a step's batch without updating the weights.
    double lossAt(uint64_t index);
    /// Frees the room for activations if it is large, so that validation does not need its own on top of it.
    void releaseActivations();

    /// Adds the weights to a running average, which weights() then returns (Polyak and Juditsky 1992).
    void average();
    bool isAveraging() const { return averaged_ > 0; }
    /// Returns a view of the weights, which is valid until the next step.
    Tensors weights() const;

    /// Returns the number of tokens in the latest batch.
    size_t tokens() const;

    /// Returns the optimiser's and the shards' state, which is valid until the next step.
    Tensors state() const;
    /// Resumes from a state(). The objective must already have the same snapshot's weights.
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
    kernels::Precision precision_;
    Random random_;
    Optimiser optimiser_;
    std::deque<Worker> workers_;
    Matrix mean_;
    uint64_t averaged_ = 0;
};

}  // namespace lexiscope::nn

#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/base/progress.h"
#include "core/nn/schedule.h"
#include "core/nn/tape.h"

namespace lexiscope::nn {

/// The state that each layer of a recurrent network carries from one piece of text to the next.
using RecurrentState = std::vector<Vector>;

/// One thread's part of a batch: the sequences in [first, end).
struct Shard {
    size_t first;
    size_t end;
    RecurrentState state;
    size_t tokens = 0;  ///< The number of tokens in its latest step.
};

/// A network and the data that it learns from: all that the training loop needs to know.
class Objective {
public:
    /// Metrics by name.
    using Scores = std::map<std::string, double>;

    virtual ~Objective() = default;

    virtual Parameters& parameters() = 0;
    virtual void initialise(const Random& random) { parameters().initialise(random); }
    virtual void restore(const Tensors& weights) { parameters().copy(weights); }
    /// Returns what a snapshot needs besides the parameters, such as a vocabulary.
    virtual Tensors constants() const = 0;

    virtual uint64_t stepsPerEpoch() const = 0;
    /// Returns the mean number of tokens in a batch.
    virtual size_t tokensPerStep() const = 0;
    /// Returns the loss of a uniform prediction, against which divergence is judged.
    virtual double chanceLoss() const = 0;
    /// Returns the learning rate of the next step. An override may also set each parameter's multiplier.
    virtual double learningRate(const Schedule& schedule, double progress) { return schedule.rate(progress); }
    /// Prepares a step's batch, before its shards start.
    virtual void prepare(uint64_t step) = 0;
    /// The forward pass: returns a shard's losses as (predictions, 1). Shards call it concurrently.
    virtual Value losses(Tape& tape, uint64_t step, Shard& shard) const = 0;

    /// Returns how many tokens evaluate() reads for "train", "valid" or "test", or 0 if there is no such data.
    virtual size_t evaluationSize(const std::string& role) const = 0;
    /// Whether the validation text is long enough to have a sample, for which the role is "valid-sample". Curves and
    /// the choice of the best snapshot then rest on the sample, and the whole text is scored once, at the end.
    virtual bool hasValidationSample() const { return false; }
    /// Returns the cost of evaluating a token, as a fraction of the cost of training on one.
    virtual double evaluationCost() const { return 0.4; }
    virtual Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const = 0;
    /// Returns the validation metric that the best snapshot minimises. Without one, the newest snapshot is used.
    virtual std::optional<double> selectionMetric(const Scores& scores) const { return scores.at("loss"); }
    /// Returns metrics of the weights themselves, under the full names of their curves.
    virtual Scores parameterMetrics() const { return {}; }
    /// Like parameterMetrics(), for costly metrics that are computed only before training and at each validation.
    virtual Scores costlyMetrics(const Tensors& /*weights*/) const { return {}; }
};

}  // namespace lexiscope::nn

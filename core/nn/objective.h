#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/base/progress.h"
#include "core/nn/schedule.h"
#include "core/nn/tape.h"

namespace lexiscope::nn {

/// What a network carries from one piece of text to the next: a recurrent state, or cached keys, for each layer.
using RecurrentState = std::vector<Vector>;

/// One part of a step, which one thread works through: the sequences in [first, end) of the batch.
struct Shard {
    size_t first;
    size_t end;
    RecurrentState state;
    size_t tokens = 0;  ///< How many its latest step read.
};

/// A network and the data that it learns from: all that the training loop needs to know.
class Objective {
public:
    /// Figures by name.
    using Scores = std::map<std::string, double>;

    virtual ~Objective() = default;

    virtual Parameters& parameters() = 0;
    virtual void initialise(const Random& random) = 0;
    virtual void restore(const Tensors& weights) = 0;
    /// What a snapshot needs beside the parameters, such as a vocabulary.
    virtual Tensors constants() const = 0;

    virtual uint64_t stepsPerEpoch() const = 0;
    /// On average.
    virtual size_t tokensPerStep() const = 0;
    /// The loss of guessing blindly, against which divergence is judged.
    virtual double chanceLoss() const = 0;
    /// The rate of the next step. It may also change each parameter's share of that.
    virtual double learningRate(const Schedule& schedule, double progress) { return schedule.rate(progress); }
    /// Is called before the shards of a step start.
    virtual void prepare(uint64_t step) = 0;
    /// A row for each prediction. Shards call this at the same time.
    virtual Value losses(Tape& tape, uint64_t step, Shard& shard) const = 0;

    /// The tokens that evaluate() reads for a role: "train", "valid" or "test". 0 if there is no such text.
    virtual size_t evaluationSize(const std::string& role) const = 0;
    /// The arithmetic of evaluating a token, as a share of that of training on one.
    virtual double evaluationCost() const { return 0.4; }
    virtual Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const = 0;
    /// The snapshot whose validation gives the least of this is the best. With none, the newest is.
    virtual std::optional<double> selectionMetric(const Scores& scores) const { return scores.at("loss"); }
    /// Figures of the weights themselves, under the full names of their curves.
    virtual Scores parameterMetrics() const { return {}; }
    /// Likewise, but too costly to take except before training and at each validation.
    virtual Scores costlyMetrics(const Tensors& /*weights*/) const { return {}; }
};

}  // namespace lexiscope::nn

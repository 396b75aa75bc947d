// LSTMs over whole sentences, with the weights that they learn.
#pragma once

#include "core/nn/layers.h"
#include "core/nn/recurrence.h"

namespace lexiscope::nn {

class Lstm {
public:
    /// With `projected`, its states are that wide.
    Lstm(Parameters& parameters, const std::string& name, size_t inputs, size_t units, size_t projected = 0)
        : input_(parameters, name + ".input", inputs, 4 * units, deviationFor(inputs)),
          recurrent_(parameters.declare(name + ".recurrent.weight", 4 * units, projected > 0 ? projected : units,
                                        {deviationFor(3 * units)})) {
        if (projected > 0)
            projection_ = parameters.declare(name + ".projection.weight", projected, units, {2 * deviationFor(units)});
    }

    LstmWeights weights(Tape& tape) const { return {tape(recurrent_), projection_ ? tape(*projection_) : Value()}; }
    Value sums(const Value& x) const { return input_(x); }
    /// Rows are in the order of time.
    Value operator()(const Value& x, const Steps& steps, Vector& state) const {
        return lstm(sums(x), weights(x.tape()), steps, state);
    }
    /// Rows lie sequence by sequence, and each sequence starts afresh.
    Value operator()(const Value& x, const Timeline& timeline) const {
        Vector state;
        return timeline.leave((*this)(timeline.enter(x), timeline.steps(), state));
    }

private:
    Linear input_;
    Parameter recurrent_;
    std::optional<Parameter> projection_;
};

/// A token's state is that of the forward LSTM beside that of the backward one.
class BiLstm {
public:
    BiLstm(Parameters& parameters, const std::string& name, size_t inputs, size_t units)
        : forward_(parameters, name + ".forward", inputs, units),
          backward_(parameters, name + ".backward", inputs, units) {}

    Value operator()(const Value& x, const Sequences& sequences) const {
        const Value left = forward_(x, {sequences, Timeline::Forward});
        return sideBySide(left, backward_(x, {sequences, Timeline::Backward}));
    }

private:
    Lstm forward_;
    Lstm backward_;
};

}  // namespace lexiscope::nn

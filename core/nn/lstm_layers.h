// LSTM layers with their parameters.
#pragma once

#include "core/nn/layers.h"
#include "core/nn/recurrence.h"

namespace lexiscope::nn {

class Lstm {
public:
    /// If `projected` is not 0, the hidden state is projected to that width.
    Lstm(Parameters& parameters, const std::string& name, size_t inputs, size_t units, size_t projected = 0)
        : input_(parameters, name + ".input", inputs, 4 * units, fanInDeviation(inputs)),
          recurrent_(parameters.declareHidden(name + ".recurrent.weight", 4 * units, projected > 0 ? projected : units,
                                              fanInDeviation(3 * units))) {
        if (projected > 0)
            projection_ =
                parameters.declareHidden(name + ".projection.weight", projected, units, 2 * fanInDeviation(units));
    }

    LstmWeights weights(Tape& tape) const { return {tape(recurrent_), projection_ ? tape(*projection_) : Value()}; }
    Value sums(const Value& x) const { return input_(x); }
    /// Returns the hidden states for (T, inputs) rows in time-major order, and advances `state`.
    Value operator()(const Value& x, const BatchSizes& steps, Vector& state) const {
        return lstm(sums(x), weights(x.tape()), steps, state);
    }
    /// Returns the hidden states for rows ordered by sequence. Each sequence starts from a zero state.
    Value operator()(const Value& x, const PackedSequence& packing) const {
        Vector state;
        return packing.unpack((*this)(packing.pack(x), packing.steps(), state));
    }

private:
    Linear input_;
    Parameter recurrent_;
    std::optional<Parameter> projection_;
};

/// A bidirectional LSTM, from (T, inputs) to (T, 2 · units): the forward and backward hidden states, concatenated.
class BiLstm {
public:
    BiLstm(Parameters& parameters, const std::string& name, size_t inputs, size_t units)
        : forward_(parameters, name + ".forward", inputs, units),
          backward_(parameters, name + ".backward", inputs, units) {}

    Value operator()(const Value& x, const Sequences& sequences) const {
        const Value left = forward_(x, {sequences, PackedSequence::Forward});
        return concatColumns(left, backward_(x, {sequences, PackedSequence::Backward}));
    }

private:
    Lstm forward_;
    Lstm backward_;
};

}  // namespace lexiscope::nn

#pragma once

// Recurrent layers over whole sequences. Rows are in the order of time: row t · sequences + s is step t of sequence s.
// `inputs` is what the layer below adds to each sum, and `weights` take the previous hidden state to the same sums.
// `state` is where the sequences stand: empty at their start, and moved to their end. No gradient flows into it.

#include <cmath>

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// hidden = tanh(inputs + previous hidden · weightsᵀ)
Value elman(const Value& inputs, const Value& weights, size_t sequences, Vector& state);

/// The sums are in PyTorch's order: input gate, forget gate, candidate, output gate.
/// An observer sees "gates", "cell" and "hidden".
Value lstm(const Value& inputs, const Value& weights, size_t sequences, Vector& state);

/// For sequences of unequal length, the longest first: how many have a row at each step.
using BatchSizes = std::vector<size_t>;

struct LstmWeights {
    Value recurrent;
    Value projection;  ///< If not empty, it narrows the hidden state before anything reads it (Sak et al. 2014).
    // For inference only: the cell and the projected state are kept within these.
    float cellLimit = INFINITY;
    float projectionLimit = INFINITY;
};

/// `state` has every sequence's hidden state, and then every sequence's cell.
Value lstm(const Value& inputs, const LstmWeights& weights, const BatchSizes& steps, Vector& state);

/// The way between rows that lie sequence by sequence and rows in the order of time.
class PackedSequence {
public:
    enum Direction { Forward, Backward };

    PackedSequence(const Sequences& sequences, Direction direction);

    const BatchSizes& steps() const { return steps_; }
    Value pack(const Value& bySequence) const { return gather(bySequence, rows_); }
    Value unpack(const Value& byTime) const { return gather(byTime, inverse_); }

private:
    BatchSizes steps_;
    Indices rows_;
    Indices inverse_;
};

}  // namespace lexiscope::nn

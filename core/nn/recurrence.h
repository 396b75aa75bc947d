#pragma once

// Recurrent layers with H units. Rows are time-major: row t · sequences + s is step t of sequence s. `inputs` are
// already projected, as W · xₜ + b, and `weights` is the recurrent matrix U. `state` is empty for a zero initial state,
// and receives the final state. No gradient flows into it (truncated backpropagation through time).

#include <cmath>

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// hₜ = tanh(inputsₜ + hₜ₋₁ · Uᵀ). The inputs and the result are (T, H), and U is (H, H).
Value elman(const Value& inputs, const Value& weights, size_t sequences, Vector& state);

/// [i, f, g, o] = inputsₜ + hₜ₋₁ · Uᵀ;  cₜ = σ(f) ⊙ cₜ₋₁ + σ(i) ⊙ tanh(g);  hₜ = σ(o) ⊙ tanh(cₜ).
/// The inputs are (T, 4H), U is (4H, H) and the result is (T, H). The hooks are "gates", "cell" and "hidden".
Value lstm(const Value& inputs, const Value& weights, size_t sequences, Vector& state);

/// The number of sequences that are still running at each time step, for sequences sorted longest first.
using BatchSizes = std::vector<size_t>;

struct LstmWeights {
    Value recurrent;
    Value projection;  ///< (P, H) or empty. It projects each hidden state to P units (Sak et al. 2014).
    // The cell state and the projected state are clipped to ± these limits. The backward pass ignores clipping.
    float cellLimit = INFINITY;
    float projectionLimit = INFINITY;
};

/// An LSTM over sequences of unequal length. `state` has all their hidden states, and then all their cell states.
/// With a projection, the hook "unprojected" gets the hidden states before it.
Value lstm(const Value& inputs, const LstmWeights& weights, const BatchSizes& steps, Vector& state);

/// Reorders rows between sequence order and time-major order, like PyTorch's PackedSequence.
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

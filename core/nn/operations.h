#pragma once

// The general tape operations. In a (T, C) matrix, the T rows are tokens and the C columns are features.

#include <vector>

#include "core/kernels/neural.h"
#include "core/nn/tape.h"

namespace lexiscope::nn {

using kernels::Activation;

/// An index for which gather() returns a row of zeros, as it does for any index past the last row.
constexpr uint32_t noIndex = UINT32_MAX;

/// Embedding lookup: y[i] = table[indices[i]], from (V, C) to (indices, C). Each `joined` consecutive rows are
/// concatenated, which gives (indices / joined, joined · C).
Value gather(const Value& table, const Indices& indices, size_t joined = 1);
/// y[indices[t]] += x[t], starting from zeros. From (T, C) to (rows, C).
Value scatter(const Value& x, const Indices& indices, size_t rows);
/// y[t][c] = x[t][first + c]. From (T, C) to (T, count).
Value sliceColumns(const Value& x, size_t first, size_t count);
/// y[t] = [left[t], right[t]]. From (T, A) and (T, B) to (T, A + B).
Value concatColumns(const Value& left, const Value& right);
/// y = the rows of `top`, then those of `bottom`. From (S, C) and (T, C) to (S + T, C).
Value concatRows(const Value& top, const Value& bottom);
/// y[s][c] = max of x[t][c] over the tokens t of sequence s. From (T, C) to (sequences, C); none may be empty.
Value maxPool(const Value& x, const Sequences& sequences);
/// y = shown. The backward pass sends the gradient to both inputs, whose shapes must match.
Value straightThrough(const Value& shown, const Value& hidden);

/// y = x · weightsᵀ + bias, from (T, in) to (T, out). The weights are (out, in); the bias is (1, out) or empty.
Value linear(const Value& x, const Value& weights, const Value& bias = {});

// y = a + b, a − b, a ⊙ b and factor · x, element by element. Every matrix is (T, C); nothing is broadcast.
Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
Value operator*(const Value& a, const Value& b);
Value operator*(float factor, const Value& x);

/// y[t][c] = f(x[t][c]) for the activation function f. From (T, C) to (T, C).
Value activate(Activation kind, const Value& x);
/// y[t] = gain ⊙ (x[t] − μ) / √(σ² + ε) + bias, where μ and σ² are row t's. x and y are (T, C). The gain is (1, C), and
/// the bias is the same or empty.
Value layerNorm(const Value& x, const Value& gain, const Value& bias, float epsilon);
/// y[t] = gain ⊙ x[t] / √(mean of x[t]² + ε) (Zhang and Sennrich 2019). With a gain of (1, D) for a divisor D of C,
/// each run of D columns, such as an attention head, is normalised alone.
Value rmsNorm(const Value& x, const Value& gain, float epsilon);
/// y = x ⊙ mask / (1 − rate), all (T, C), where each mask element is 0 with probability `rate`. In inference, y = x.
Value dropout(const Value& x, float rate);

/// Copies the values into a matrix that may outlive the tape.
Matrix copyOf(const Value& x);

}  // namespace lexiscope::nn

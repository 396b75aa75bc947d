#pragma once

// The general operations. Rows are tokens and columns are features.

#include <vector>

#include "core/kernels/neural.h"
#include "core/nn/tape.h"

namespace lexiscope::nn {

using kernels::Activation;

/// An index that picks a row of zeros, as does any other beyond the last row.
constexpr uint32_t noIndex = UINT32_MAX;

/// The chosen rows, each `joined` of them side by side.
Value gather(const Value& table, const Indices& indices, size_t joined = 1);
/// A matrix of `rows` rows, with each row of x added to the one that its index names.
Value scatter(const Value& x, const Indices& indices, size_t rows);
Value sliceColumns(const Value& x, size_t first, size_t count);
Value concatColumns(const Value& left, const Value& right);
Value concatRows(const Value& top, const Value& bottom);
/// A row for each sequence, with the largest value of each column. No sequence may be empty.
Value maxPool(const Value& x, const Sequences& sequences);
/// `shown` as it is, while `hidden`, which has its size, is passed the same gradient.
Value straightThrough(const Value& shown, const Value& hidden);

/// x · weightsᵀ + bias. The weights have a row for each output; the bias may be empty.
Value linear(const Value& x, const Value& weights, const Value& bias = {});

Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
/// Element by element.
Value operator*(const Value& a, const Value& b);

Value operator*(float factor, const Value& x);
Value activate(Activation kind, const Value& x);
Value layerNorm(const Value& x, const Value& gain, const Value& bias, float epsilon);
/// Does nothing outside training.
Value dropout(const Value& x, float rate);

Matrix copyOf(const Value& x);

}  // namespace lexiscope::nn

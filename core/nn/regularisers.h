#pragma once

// Ways to keep a recurrent network from learning its text by heart. None of them does anything outside training.

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// Dropout in which rows that have the same owner, such as their sequence, lose the same columns.
Value lockedDropout(const Value& x, float rate, const Indices& owners);
/// Silences whole rows. Those that have the same owner, such as their word, go together.
Value rowDropout(const Value& x, float rate, const Indices& owners);
/// x as it is, while training also minimises `weight` times the sum of the squares of `small`.
Value addL2Penalty(const Value& x, float weight, const Value& small);

}  // namespace lexiscope::nn

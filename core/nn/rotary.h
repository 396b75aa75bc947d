#pragma once

// Rotary position embedding, or RoPE (Su et al. 2021). A query or key is split into pairs of numbers, and each pair is
// rotated by an angle in proportion to the token's position. A dot product of the two then depends on the distance
// between their tokens, and not on where they stand.

#include "core/nn/tape.h"

namespace lexiscope::nn {

/// Returns the angles of `count` positions from `first` on, as (count, 2 · pairs): each row has a cosine for each
/// frequency, and then a sine for each. A frequency is in radians for each position.
Value rotaryAngles(Tape& tape, std::span<const float> frequencies, size_t first, size_t count);

/// Rotates each head of x, which is (T, heads · headSize). As in transformers, number i pairs with number pairs + i,
/// and any numbers after the pairs stay as they are. Token t of each sequence takes row t of the angles.
Value rotate(const Value& x, const Value& angles, size_t headSize, const Sequences& sequences);

}  // namespace lexiscope::nn

// A linear-chain conditional random field (Lafferty, McCallum and Pereira 2001), for T tokens and K tags.
//
//     score(y) = Σₜ emissions[t][yₜ] + Σₜ transitions[yₜ₋₁][yₜ]
//
// Emissions are (T, K). Transitions are (K + 1, K + 1), with a last row for the start and a last column for the end.
#pragma once

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// Returns (sequences, 1) losses, −ln Σ p(y) over the paths y that match `tags`, where `noIndex` matches any tag.
Value crfLosses(const Value& emissions, const Value& transitions, const Sequences& sequences, const Indices& tags);
/// Returns each token's tag on the highest-scoring path.
Indices viterbi(const Value& emissions, const Value& transitions, const Sequences& sequences);
/// Returns the (T, K) marginal probabilities p(yₜ = k), by the forward-backward algorithm.
Value tagMarginals(const Value& emissions, const Value& transitions, const Sequences& sequences);

}  // namespace lexiscope::nn

// A linear-chain conditional random field (Lafferty, McCallum and Pereira 2001).
//
//     score(tags) = Σ emissions[token][its tag] + Σ transitions[tag before][tag]
//
// Transitions have one more row and column than there are tags, for the edges of a sentence.
#pragma once

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// For each sequence, −ln of the probability of all paths that agree with its tags. `noIndex` agrees with any tag.
Value crfLosses(const Value& emissions, const Value& transitions, const Sequences& sequences, const Indices& tags);
/// Each token's tag on the best path (Viterbi).
Indices viterbi(const Value& emissions, const Value& transitions, const Sequences& sequences);
/// The probability of each tag at each token, over all paths.
Value tagMarginals(const Value& emissions, const Value& transitions, const Sequences& sequences);

}  // namespace lexiscope::nn

#pragma once

// The regularisers of AWD-LSTM (Merity et al. 2018). Each maps (T, C) to (T, C), and returns x in inference.

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// Variational dropout: y[t] = x[t] ⊙ mask[owners[t]] / (1 − rate), with one mask for each owner, such as a sequence.
Value lockedDropout(const Value& x, float rate, const Indices& owners);
/// Embedding dropout: y[t] = 0 with probability `rate`, or else x[t] / (1 − rate), drawn once for each owner (word).
Value rowDropout(const Value& x, float rate, const Indices& owners);
/// y = x. The backward pass also adds the gradient of the penalty weight · ‖small‖².
Value addL2Penalty(const Value& x, float weight, const Value& small);

}  // namespace lexiscope::nn

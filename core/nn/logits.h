#pragma once

// Cross-entropy, ln Σ exp(logit) − the target's logit, fused with the output layer. The hidden states x are (T, C).

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// A linear layer with (V, C) weights for V classes: logit[t][c] = x[t] · weights[c] + bias[c].
struct OutputLayer {
    Value weights;
    Value bias;  ///< (V, 1), or empty.
};

/// y[i] = logit[i][chosen[i]], or logit[rows[i]][chosen[i]] if `rows` is given. The result is (chosen, 1).
Value chosenLogits(const Value& x, const OutputLayer& classes, const Indices& chosen, const Indices& rows = {});

/// y[t] = ln Σ exp(logit[t][c]) over c in [first, end), leaving out c = skipped[t] if given. The result is (T, 1).
Value logSumExp(const Value& x, const OutputLayer& classes, size_t first, size_t end, const Indices& skipped = {});

/// y[t] = −ln softmax(logit[t])[targets[t]]. The result is (T, 1).
Value crossEntropy(const Value& x, const OutputLayer& classes, const Indices& targets);

/// Cross-entropy over positions, as for the start and end of a span: y[s] = mean over k of −ln softmax(column k of
/// sequence s)[targets[s · K + k]]. The logits are (T, K), and the result is (sequences, 1).
Value spanCrossEntropy(const Value& logits, const Sequences& sequences, const Indices& targets);

/// Returns softmax(logit[0]), the V probabilities for the first row of x, for inference only.
std::vector<double> allProbabilities(const Value& x, const OutputLayer& classes);
/// Returns the V logits of the first row of x, for inference only.
std::vector<double> allLogits(const Value& x, const OutputLayer& classes);

/// Turns logits into probabilities that sum to `total`.
void softmax(std::span<double> logits, double total = 1);

}  // namespace lexiscope::nn

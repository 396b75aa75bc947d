#pragma once

// The two halves of a cross-entropy, ln Σ exp(logit) − logit of the target, fused with the projection to logits.

#include "core/nn/operations.h"

namespace lexiscope::nn {

/// Class c has the logit x · weights[c] + bias[c].
struct OutputLayer {
    Value weights;
    Value bias;  ///< One column; it may be empty.
};

/// The logit of each chosen class, for the row of x in the same place, or else in that place of `rows`.
Value chosenLogits(const Value& x, const OutputLayer& classes, const Indices& chosen, const Indices& rows = {});

/// For each row of x, ln Σ exp(logit) over the classes in [first, end), but for the one that `skipped` names, if given.
Value logSumExp(const Value& x, const OutputLayer& classes, size_t first, size_t end, const Indices& skipped = {});

/// For each row of x, −ln of its target's probability under a softmax over all the classes.
Value crossEntropy(const Value& x, const OutputLayer& classes, const Indices& targets);

/// A softmax down each column of each sequence of rows. `targets` has a row of the sequence for each column, sequence
/// by sequence. The result has a row for each sequence: the mean over the columns of −ln p.
Value spanCrossEntropy(const Value& logits, const Sequences& sequences, const Indices& targets);

/// Every logit of one row, outside training.
std::vector<double> allLogits(const Value& x, const OutputLayer& classes);

/// Turns logits into probabilities that sum to `total`.
void softmax(std::span<double> logits, double total = 1);

}  // namespace lexiscope::nn

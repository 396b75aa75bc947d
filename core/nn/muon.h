#pragma once

#include <cstddef>

// Muon (Jordan et al. 2024) is SGD with Nesterov momentum, in which the update of a matrix is orthogonalised:
//
//     M = μ · M + G
//     W = (1 − η · λ) · W − η · 0.1 · √max(rows, columns) · orthogonalise(G + μ · M)
//
// A few directions dominate a raw gradient. Orthogonalising gives every direction about the same step. The factor
// gives a step a root mean square of about 0.1 η, so that one learning rate η suits both Muon and the AdamW that trains
// the embeddings (Liu et al. 2025, who use 0.2).
namespace lexiscope::nn {

/// Moves each singular value of a (rows, columns) matrix to about 1, unless it is under a thousandth of the matrix's
/// norm, and keeps the singular vectors. It takes five Newton-Schulz iterations.
void orthogonalise(float* matrix, size_t rows, size_t columns);

struct MuonStep {
    size_t rows;
    size_t columns;
    float learningRate;
    float weightDecay;
};

/// Applies one step to a matrix of weights. The gradient is overwritten.
void muonUpdate(const MuonStep& step, float* gradient, float* momentum, float* weights);

}  // namespace lexiscope::nn

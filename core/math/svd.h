#pragma once

#include "core/math/projection.h"
#include "core/math/sparse_matrix.h"

namespace lexiscope {

/// A ≈ left · diag(values) · rightᵀ, largest value first. The largest entry of each column of `left` is positive.
struct Svd {
    Matrix left;
    std::vector<double> values;
    Matrix right;

    /// Returns left · diag(values)^power in row-major order.
    Vector scaledLeft(double power) const;
};

struct SvdOptions {
    size_t count;  ///< The number of singular values; at most min(rows, columns) are returned.
    int threads = 1;
    bool centred = false;  ///< Whether to subtract the mean row first, as in PCA.
};

/// Uses subspace iteration from a fixed random start (Halko, Martinsson and Tropp 2011). It is exact on a small matrix.
/// On a larger one, it runs until the singular values converge or svdRounds() iterations have passed.
Svd truncatedSvd(const SparseMatrix& matrix, const SvdOptions& options, const Progress& progress = {});
/// Returns the dimension of the subspace on which truncatedSvd() iterates.
size_t svdWidth(size_t rows, size_t columns, size_t count);
size_t svdRounds(size_t rows, size_t columns, size_t cells, size_t count);

PrincipalPlane principalPlane(const SparseMatrix& rows);

/// Returns the orthogonal W that brings from · W closest to `to` on the rows `fitted` (Schönemann 1966). The narrower
/// matrix is padded with zeros, so W is square and maps any direction that has no partner to zero.
Matrix procrustesRotation(const Matrix& from, const Matrix& to, std::span<const size_t> fitted);

}  // namespace lexiscope

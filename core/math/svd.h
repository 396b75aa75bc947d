#pragma once

#include "core/math/projection.h"
#include "core/math/sparse_matrix.h"

namespace lexiscope {

/// A ≈ left · diag(values) · rightᵀ, largest first. The largest entry of each column of `left` is positive.
struct Svd {
    Matrix left;
    std::vector<double> values;
    Matrix right;

    /// The rows of left · diag(values)^power, end to end.
    Vector scaledLeft(double power) const;
};

struct SvdOptions {
    size_t count;  ///< No more are given than the shorter side has.
    int threads = 1;
    bool centred = false;  ///< Of the matrix less its mean row.
};

/// Subspace iteration from a fixed random start (Halko, Martinsson and Tropp 2011). It is exact on a small matrix, and
/// on a larger one runs until the values settle or the work that svdRounds() allows is spent.
Svd truncatedSvd(const SparseMatrix& matrix, const SvdOptions& options, const Progress& progress = {});
/// How many vectors it iterates on.
size_t svdWidth(size_t rows, size_t columns, size_t count);
size_t svdRounds(size_t rows, size_t columns, size_t cells, size_t count);

PrincipalPlane principalPlane(const SparseMatrix& rows);

/// The orthogonal W that brings from · W closest to `to` (Schönemann 1966). The narrower is padded with zeros, so W is
/// square, and drops any direction that has no partner. Only the rows that `fitted` names count.
Matrix procrustesRotation(const Matrix& from, const Matrix& to, std::span<const size_t> fitted);

}  // namespace lexiscope

#include "core/math/svd.h"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>

#include "core/base/random.h"
#include "core/base/threads.h"
#include "core/kernels/products.h"

namespace lexiscope {
namespace {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Spectrum = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>;

/// Returns the eigendecomposition of xᵀx, in doubles because it squares the range. The order of summation is fixed.
Spectrum spectrumOfColumns(const Matrix& x, int threads) {
    const auto side = static_cast<Eigen::Index>(x.columns());
    const size_t chunkRows = std::max<size_t>(2048, x.rows() / 16 + 1);
    std::vector<Eigen::MatrixXd> parts(x.rows() / chunkRows + 1, Eigen::MatrixXd::Zero(side, side));
    const auto addRows = [&](size_t begin, size_t end) {
        for (size_t first = begin; first < end; first += 512) {
            const auto count = static_cast<Eigen::Index>(std::min(end, first + 512) - first);
            const Eigen::Map<const RowMajor> rows(x.row(first).data(), count, side);
            const Eigen::MatrixXd block = rows.cast<double>().transpose();
            parts[begin / chunkRows].selfadjointView<Eigen::Lower>().rankUpdate(block);
        }
    };
    parallelFor(x.rows(), chunkRows, addRows, threads);
    for (size_t i = 1; i < parts.size(); ++i) parts[0] += parts[i];
    return Spectrum(parts[0]);
}

/// x = x · by
void multiplyInPlace(Matrix& x, const RowMajor& by, int threads) {
    const size_t side = x.columns();
    const auto multiplyRows = [&](size_t begin, size_t end) {
        const Vector block(x.row(begin).data(), x.row(begin).data() + (end - begin) * side);
        kernels::matmul({block.data(), end - begin, side}, {by.data(), side, side}, {x.row(begin).data(), side});
    };
    parallelFor(x.rows(), 512, multiplyRows, threads);
}

/// The original x equals (the orthonormalised x) · diag(lengths) · rotationᵀ.
struct Factors {
    Eigen::VectorXd lengths;
    RowMajor rotation;
};

/// Makes the columns of x orthonormal, largest singular value first. Numerically null columns become zero.
Factors orthonormalise(Matrix& x, int threads) {
    const Spectrum spectrum = spectrumOfColumns(x, threads);
    Eigen::VectorXd lengths = spectrum.eigenvalues().reverse().cwiseMax(0).cwiseSqrt();
    lengths = (lengths.array() > 1e-6 * lengths[0]).select(lengths, 0);
    const Eigen::VectorXd inverses = (lengths.array() > 0).select(lengths.cwiseInverse(), 0);
    const Eigen::MatrixXd rotation = spectrum.eigenvectors().rowwise().reverse();
    multiplyInPlace(x, (rotation * inverses.asDiagonal()).cast<float>(), threads);
    return {lengths, rotation.cast<float>()};
}

void centreColumns(Matrix& x) {
    Vector mean(x.columns());
    for (size_t row = 0; row < x.rows(); ++row) addScaled(mean, 1 / static_cast<float>(x.rows()), x.row(row));
    for (size_t row = 0; row < x.rows(); ++row) addScaled(x.row(row), -1, mean);
}

Matrix firstColumns(const Matrix& x, const Vector& signs) {
    Matrix result(x.rows(), signs.size());
    for (size_t row = 0; row < x.rows(); ++row)
        std::ranges::transform(signs, x.row(row), result.row(row).begin(), std::multiplies());
    return result;
}

}  // namespace

Vector Svd::scaledLeft(double power) const {
    Vector scales(values.size());
    std::ranges::transform(values, scales.begin(), [&](double value) { return std::pow(value, power); });
    Vector rows(left.rows() * scales.size());
    for (size_t row = 0; row < left.rows(); ++row)
        std::ranges::transform(scales, left.row(row), &rows[row * scales.size()], std::multiplies());
    return rows;
}

size_t svdWidth(size_t rows, size_t columns, size_t count) {
    const size_t shorter = std::min(rows, columns);
    return paddedSize(shorter <= 256 ? shorter : std::min(shorter, count + std::max<size_t>(24, count / 2)));
}

size_t svdRounds(size_t rows, size_t columns, size_t cells, size_t count) {
    const size_t width = svdWidth(rows, columns, count);
    return std::clamp<size_t>(20'000'000'000 / (width * (2 * cells + 4 * width * (rows + columns))), 10, 300);
}

Svd truncatedSvd(const SparseMatrix& matrix, const SvdOptions& options, const Progress& progress) {
    const size_t count = std::min({options.count, matrix.rows(), matrix.width});
    const size_t rounds = svdRounds(matrix.rows(), matrix.width, matrix.starts.back(), count);
    const SparseMatrix transposed = matrix.transposed();
    Matrix left(matrix.rows(), svdWidth(matrix.rows(), matrix.width, count));
    Matrix right(matrix.width, left.columns());
    Random random(1);
    std::generate_n(right.data(), right.rows() * right.columns(), [&] { return random.uniform() - 0.5F; });

    Factors factors{Eigen::VectorXd::Zero(static_cast<Eigen::Index>(left.columns())), {}};
    for (size_t round = 0; round < rounds; ++round) {
        progress.step("Factorising", static_cast<double>(round) / static_cast<double>(rounds));
        matrix.matmul(0, right, left, options.threads);
        if (options.centred) centreColumns(left);
        orthonormalise(left, options.threads);
        transposed.matmul(0, left, right, options.threads);
        const Eigen::VectorXd before = std::exchange(factors, orthonormalise(right, options.threads)).lengths;
        const auto moves = (factors.lengths - before).cwiseAbs().array() - 2e-7 * factors.lengths.array();
        if (moves.head(static_cast<Eigen::Index>(count)).maxCoeff() <= 0) break;
    }
    multiplyInPlace(left, factors.rotation, options.threads);

    Vector largest(count);
    for (size_t row = 0; row < left.rows(); ++row) {
        for (size_t i = 0; i < count; ++i) {
            if (std::abs(left.row(row)[i]) > 1.0001F * std::abs(largest[i])) largest[i] = left.row(row)[i];
        }
    }
    const std::vector<double> values(factors.lengths.data(), factors.lengths.data() + count);
    for (size_t i = 0; i < count; ++i) largest[i] = values[i] > 0 ? std::copysign(1.0F, largest[i]) : 0;
    return {firstColumns(left, largest), values, firstColumns(right, largest)};
}

PrincipalPlane principalPlane(const SparseMatrix& rows) {
    PrincipalPlane fit{{Vector(rows.width), Vector(rows.width), Vector(rows.width)}, 1};
    if (rows.rows() < 2) return fit;
    const auto count = static_cast<float>(rows.rows());
    for (size_t i = 0; i < rows.starts.back(); ++i)
        fit.plane.origin[rows.cells.columns[i]] += rows.cells.values[i] / count;
    const Svd svd = truncatedSvd(rows, {2, availableThreads(), true});
    for (size_t i = 0; i < rows.width; ++i) {
        fit.plane.xAxis[i] = svd.right.row(i).front();
        fit.plane.yAxis[i] = svd.right.row(i).back();
    }
    const double total = dot(rows.cells.values, rows.cells.values) - count * dot(fit.plane.origin, fit.plane.origin);
    if (total > 0) fit.explainedVariance = (std::pow(svd.values.front(), 2) + std::pow(svd.values.back(), 2)) / total;
    return fit;
}

Matrix procrustesRotation(const Matrix& from, const Matrix& to, std::span<const size_t> fitted) {
    const size_t side = std::max(from.columns(), to.columns());
    Matrix sums(side, side);
    for (const size_t row : fitted) {
        for (size_t i = 0; i < from.columns(); ++i)
            addScaled(sums.row(i).first(to.columns()), from.row(row)[i], to.row(row));
    }
    // W = M (MᵀM)^-½ for M = fromᵀ · to.
    const Factors factors = orthonormalise(sums, 1);
    multiplyInPlace(sums, factors.rotation.transpose(), 1);
    return sums;
}

}  // namespace lexiscope

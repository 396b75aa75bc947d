#include "core/math/projection.h"

#include <Eigen/Eigenvalues>

#include <algorithm>

#include "core/kernels/products.h"
#include "core/math/svd.h"

namespace lexiscope {
namespace {

/// Returns Σ (x - mean)(x - mean)ᵀ, of shape (columns, columns), computed a block of rows at a time.
Eigen::MatrixXd scatterMatrix(const Matrix& rows, const Vector& mean) {
    constexpr size_t block = 1024;
    const size_t size = rows.columns();
    const auto side = static_cast<Eigen::Index>(size);
    Eigen::MatrixXd scatter = Eigen::MatrixXd::Zero(side, side);
    Eigen::MatrixXf part(side, side);
    Vector columns(size * block);
    for (size_t first = 0; first < rows.rows(); first += block) {
        const size_t count = std::min(block, rows.rows() - first);
        for (size_t r = 0; r < count; ++r) {
            for (size_t c = 0; c < size; ++c) columns[c * count + r] = rows.row(first + r)[c] - mean[c];
        }
        const kernels::View view{columns.data(), size, count};
        kernels::matmul(view, view.transposed(), {part.data(), size});
        scatter += part.cast<double>();
    }
    return scatter;
}

Vector signedAxis(const Eigen::VectorXd& direction) {
    Eigen::Index largest = 0;
    direction.cwiseAbs().maxCoeff(&largest);
    const Eigen::VectorXf axis = direction.cast<float>() * (direction[largest] < 0 ? -1.0F : 1.0F);
    return {axis.begin(), axis.end()};
}

/// Uses a truncated SVD, because the eigenvectors of the scatter matrix cost the cube of the row width.
PrincipalPlane planeOfWideRows(const Matrix& rows, const Vector& mean) {
    SparseMatrix centred = SparseMatrix::of(rows);
    for (size_t r = 0; r < rows.rows(); ++r)
        addScaled(std::span(centred.cells.values).subspan(r * mean.size(), mean.size()), -1, mean);
    PrincipalPlane fit = principalPlane(centred);
    const auto oriented = [](const Vector& axis) {
        return signedAxis(Eigen::Map<const Eigen::VectorXf>(axis.data(), std::ssize(axis)).cast<double>());
    };
    fit.plane = {mean, oriented(fit.plane.xAxis), oriented(fit.plane.yAxis)};
    return fit;
}

}  // namespace

Point Plane::project(std::span<const float> vector) const {
    return {dot(vector, xAxis) - dot(origin, xAxis), dot(vector, yAxis) - dot(origin, yAxis)};
}

PrincipalPlane principalPlane(const Matrix& rows) {
    Vector mean(rows.columns());
    for (size_t r = 0; r < rows.rows(); ++r) addScaled(mean, 1.0F / static_cast<float>(rows.rows()), rows.row(r));
    constexpr size_t widestScattered = 400;
    if (rows.columns() > widestScattered) return planeOfWideRows(rows, mean);
    const Eigen::MatrixXd scatter = scatterMatrix(rows, mean);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(scatter);

    const Eigen::Index last = scatter.rows() - 1;  // eigenvalues ascend
    const double shown = solver.eigenvalues().tail(std::min<Eigen::Index>(2, last + 1)).sum();
    return {{mean, signedAxis(solver.eigenvectors().col(last)),
             last > 0 ? signedAxis(solver.eigenvectors().col(last - 1)) : Vector(1)},
            scatter.trace() > 0 ? shown / scatter.trace() : 1};
}

std::optional<Plane> planeThrough(const Vector& a, const Vector& b, const Vector& c) {
    constexpr float tooShort = 1e-5F;
    Plane plane{a, b, c};
    addScaled(plane.xAxis, -1, a);
    addScaled(plane.yAxis, -1, a);
    if (normalise(plane.yAxis) < tooShort) return std::nullopt;
    addScaled(plane.xAxis, -dot(plane.xAxis, plane.yAxis), plane.yAxis);
    if (normalise(plane.xAxis) < tooShort) return std::nullopt;
    return plane;
}

}  // namespace lexiscope

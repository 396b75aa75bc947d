#include "core/math/scaling_law.h"

#include <Eigen/Dense>
#include <cmath>
#include <set>

#include "core/math/projection.h"

namespace lexiscope {
namespace {

/// For given exponents the law is linear in E, A and B. `terms` has a row (1, N^−α, D^−β) for each point.
Eigen::Vector3d nonNegativeFit(const Eigen::MatrixX3d& terms, const Eigen::VectorXd& losses) {
    Eigen::Vector3d best = Eigen::Vector3d::Zero();
    // At the best fit, each factor is either free or held at 0, so every choice of the free ones is tried.
    for (unsigned free = 1; free < 8; ++free) {
        const Eigen::Vector3d mask(free & 1U, free >> 1U & 1U, free >> 2U & 1U);
        const Eigen::Matrix3d normal = mask.asDiagonal() * (terms.transpose() * terms) * mask.asDiagonal() +
                                       Eigen::Matrix3d((Eigen::Vector3d::Ones() - mask).asDiagonal());
        const Eigen::Vector3d factors = normal.inverse() * mask.cwiseProduct(terms.transpose() * losses);
        if (factors.minCoeff() >= 0 && (terms * factors - losses).norm() < (terms * best - losses).norm())
            best = factors;
    }
    return best;
}

}  // namespace

std::optional<ScalingLaw> ScalingLaw::fit(std::span<const Point> points) {
    std::set<double> sizes;
    std::set<double> lengths;
    std::set<std::pair<double, double>> pairs;
    for (const Point& point : points)
        pairs.emplace(*sizes.insert(point.weights).first, *lengths.insert(point.tokens).first);
    if (sizes.size() < 3 || lengths.size() < 3 || pairs.size() < 6) return std::nullopt;

    // Sizes and lengths are taken relative to the smallest, which keeps the three terms of one magnitude.
    const auto count = static_cast<Eigen::Index>(points.size());
    Eigen::ArrayXd weights(count);
    Eigen::ArrayXd tokens(count);
    Eigen::VectorXd losses(count);
    for (Eigen::Index i = 0; i < count; ++i) {
        weights[i] = points[i].weights / *sizes.begin();
        tokens[i] = points[i].tokens / *lengths.begin();
        losses[i] = points[i].loss;
    }
    ScalingLaw best{.error = INFINITY};
    Eigen::MatrixX3d terms = Eigen::MatrixX3d::Ones(count, 3);
    constexpr int steps = 100;
    for (int i = 0; i < steps * steps; ++i) {
        const int row = i / steps;
        const double alpha = 0.02 * (row + 1);
        const double beta = 0.02 * (i % steps + 1);
        terms.col(1) = weights.pow(-alpha);
        terms.col(2) = tokens.pow(-beta);
        const Eigen::Vector3d factors = nonNegativeFit(terms, losses);
        if (const double error = (terms * factors - losses).norm() / std::sqrt(count); error < best.error)
            best = {factors[0], factors[1] * std::pow(*sizes.begin(), alpha),
                    alpha,      factors[2] * std::pow(*lengths.begin(), beta),
                    beta,       error};
    }
    return best;
}

double ScalingLaw::lossAt(double weights, double tokens) const {
    return irreducible + ofWeights / std::pow(weights, alpha) + ofTokens / std::pow(tokens, beta);
}

}  // namespace lexiscope

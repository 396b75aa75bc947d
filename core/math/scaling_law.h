#pragma once

#include <optional>
#include <span>

namespace lexiscope {

/// The scaling law of Hoffmann et al. (2022): loss = E + A / N^α + B / D^β, for N weights and D tokens of training.
struct ScalingLaw {
    struct Point {
        double weights;
        double tokens;
        double loss;
    };

    /// Fits by least squares, with E, A and B not below 0 and each exponent from 0.02 to 2. It returns nothing for
    /// fewer than three sizes, three lengths or six pairs of them, which could not tell the five numbers apart.
    static std::optional<ScalingLaw> fit(std::span<const Point> points);

    double lossAt(double weights, double tokens) const;

    double irreducible = 0;  ///< E
    double ofWeights = 0;    ///< A
    double alpha = 0;
    double ofTokens = 0;  ///< B
    double beta = 0;
    double error = 0;  ///< The root mean square error on the points that were fitted.
};

}  // namespace lexiscope

#pragma once

#include <optional>
#include <span>

#include "core/math/matrix.h"

namespace lexiscope {

struct Point {
    float x = 0;
    float y = 0;
};

/// A plane onto which vectors are projected: an origin and two orthonormal axes.
struct Plane {
    Vector origin;
    Vector xAxis;
    Vector yAxis;

    Point project(std::span<const float> vector) const;
};

struct PrincipalPlane {
    Plane plane;
    double explainedVariance = 0;  ///< The fraction of the rows' variance that the plane explains.
};

/// Returns the plane of the first two principal components. The largest entry of each axis is made positive.
PrincipalPlane principalPlane(const Matrix& rows);

/// Returns the plane through three points, with y along a → c, or nothing if they are collinear.
std::optional<Plane> planeThrough(const Vector& a, const Vector& b, const Vector& c);

}  // namespace lexiscope

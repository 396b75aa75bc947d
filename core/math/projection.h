#pragma once

#include <optional>
#include <span>

#include "core/math/matrix.h"

namespace lexiscope {

struct Point {
    float x = 0;
    float y = 0;
};

/// A flat view of a space: two unit axes at right angles, through an origin.
struct Plane {
    Vector origin;
    Vector xAxis;
    Vector yAxis;

    Point project(std::span<const float> vector) const;
};

struct PrincipalPlane {
    Plane plane;
    double varianceShare = 0;  ///< How much of the rows' variance the plane shows.
};

/// The plane of the first two principal components. Each axis is signed so that its largest entry is positive.
PrincipalPlane principalPlane(const Matrix& rows);

/// The plane through three points, with y along a → c. None if they lie on one line.
std::optional<Plane> planeThrough(const Vector& a, const Vector& b, const Vector& c);

}  // namespace lexiscope

#include "core/math/matrix.h"

#include <cmath>
#include <new>

#include "core/kernels/kernels.h"
#include "core/platform/memory.h"

namespace lexiscope {

Matrix::Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns) {
    const size_t bytes = rows * columns * sizeof(float);
    if (bytes == 0) return;
    values_ = {static_cast<float*>(platform::allocatePages(bytes)), Unmap{bytes}};
}

void Matrix::Unmap::operator()(float* values) const {
    platform::releasePages(values, bytes);
}

float dot(std::span<const float> a, std::span<const float> b) {
    return kernels::dot(a.data(), b.data(), a.size());
}

float norm(std::span<const float> vector) {
    const float squared = dot(vector, vector);
    if (std::isnormal(squared)) return std::sqrt(squared);
    // The square of a huge or tiny float needs a double.
    double wide = 0;
    for (const double value : vector) wide += value * value;
    return static_cast<float>(std::sqrt(wide));
}

void addScaled(std::span<float> y, float scale, std::span<const float> x) {
    kernels::addScaled(y.data(), scale, x.data(), y.size());
}

float normalise(std::span<float> vector) {
    const float length = norm(vector);
    if (length > 0) {
        for (float& value : vector) value /= length;
    }
    return length;
}

}  // namespace lexiscope

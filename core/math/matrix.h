#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace lexiscope {

using Vector = std::vector<float>;

/// A row-major matrix, initially zero, aligned to a cache line and on huge pages where the system has them.
class Matrix {
public:
    Matrix() = default;
    Matrix(size_t rows, size_t columns);

    size_t rows() const { return rows_; }
    size_t columns() const { return columns_; }
    float* data() { return values_.get(); }
    const float* data() const { return values_.get(); }
    std::span<float> row(size_t index) { return {data() + index * columns_, columns_}; }
    std::span<const float> row(size_t index) const { return {data() + index * columns_, columns_}; }

private:
    struct Unmap {
        size_t bytes;
        void operator()(float* values) const;
    };

    size_t rows_ = 0;
    size_t columns_ = 0;
    std::unique_ptr<float, Unmap> values_{nullptr, Unmap{0}};
};

float dot(std::span<const float> a, std::span<const float> b);
float norm(std::span<const float> vector);
/// y += scale * x
void addScaled(std::span<float> y, float scale, std::span<const float> x);
/// Scales the vector to unit length and returns its previous norm. A zero vector is left unchanged.
float normalise(std::span<float> vector);

}  // namespace lexiscope

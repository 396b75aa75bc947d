#pragma once

#include <cstdint>

#include "core/base/progress.h"
#include "core/math/matrix.h"

namespace lexiscope {

/// The non-zero entries of one row.
struct SparseRow {
    std::vector<uint32_t> columns;
    Vector values;

    void add(size_t column, double value) {
        columns.push_back(column);
        values.push_back(static_cast<float>(value));
    }
};

/// A matrix in compressed sparse row (CSR) format.
struct SparseMatrix {
    struct Building {
        std::string_view stage;
        int threads;
        size_t expectedCells = 0;
        size_t mostCells = SIZE_MAX;  ///< The matrix ends before the first row that would exceed this.
    };

    size_t width = 0;
    std::vector<uint64_t> starts{0};
    SparseRow cells;

    /// Builds a matrix by calling `fill(row, cells)` from several threads. `cells` starts empty.
    static SparseMatrix build(size_t rows, size_t width, const std::function<void(size_t, SparseRow&)>& fill,
                              const Building& building, const Progress& progress);

    /// Copies every entry of a dense matrix, including the zeros.
    static SparseMatrix of(const Matrix& dense);

    size_t rows() const { return starts.size() - 1; }
    std::span<const uint32_t> columns(size_t row) const {
        return std::span(cells.columns).subspan(starts[row], starts[row + 1] - starts[row]);
    }
    std::span<const float> values(size_t row) const {
        return std::span(cells.values).subspan(starts[row], starts[row + 1] - starts[row]);
    }

    void append(const SparseRow& row);
    Vector denseRow(size_t row) const;
    float dot(size_t row, std::span<const float> dense) const;
    SparseMatrix transposed() const;
    /// Sets `out` to rows [first, first + out.rows()) times `dense`. Both have the same width, a multiple of 16.
    void matmul(size_t first, const Matrix& dense, Matrix& out, int threads) const;
};

/// Rounds a dimension up to a multiple of the kernels' row alignment.
size_t paddedSize(size_t dimension);

}  // namespace lexiscope

#include "core/math/sparse_matrix.h"

#include <algorithm>
#include <numeric>

#include "core/base/threads.h"
#include "core/kernels/rows.h"

namespace lexiscope {

size_t paddedSize(size_t dimension) {
    return (dimension + kernels::rowAlignment - 1) / kernels::rowAlignment * kernels::rowAlignment;
}

SparseMatrix SparseMatrix::build(size_t rows, size_t width, const std::function<void(size_t, SparseRow&)>& fill,
                                 const Building& building, const Progress& progress) {
    SparseMatrix matrix{width};
    matrix.cells.columns.reserve(std::min(building.expectedCells, building.mostCells));
    matrix.cells.values.reserve(matrix.cells.columns.capacity());
    for (size_t first = 0; first < rows;) {
        progress.step(building.stage, static_cast<double>(first) / static_cast<double>(rows));
        // Batches start small, because the first rows have the most entries.
        std::vector<SparseRow> some(std::min(rows - first, 32 + first / 16));
        parallelFor(
            some.size(), 1, [&](size_t i, size_t) { fill(first + i, some[i]); }, building.threads);
        for (const SparseRow& row : some) {
            if (matrix.starts.back() + row.values.size() > building.mostCells) return matrix;
            matrix.append(row);
        }
        first += some.size();
    }
    return matrix;
}

SparseMatrix SparseMatrix::of(const Matrix& dense) {
    SparseMatrix result{dense.columns()};
    SparseRow row{std::vector<uint32_t>(dense.columns())};
    std::iota(row.columns.begin(), row.columns.end(), 0);
    for (size_t i = 0; i < dense.rows(); ++i) {
        row.values.assign(dense.row(i).begin(), dense.row(i).end());
        result.append(row);
    }
    return result;
}

void SparseMatrix::append(const SparseRow& row) {
    cells.columns.insert(cells.columns.end(), row.columns.begin(), row.columns.end());
    cells.values.insert(cells.values.end(), row.values.begin(), row.values.end());
    starts.push_back(cells.values.size());
}

Vector SparseMatrix::denseRow(size_t row) const {
    Vector dense(width);
    for (size_t i = starts[row]; i < starts[row + 1]; ++i) dense[cells.columns[i]] = cells.values[i];
    return dense;
}

float SparseMatrix::dot(size_t row, std::span<const float> dense) const {
    double total = 0;
    for (size_t i = starts[row]; i < starts[row + 1]; ++i) total += cells.values[i] * dense[cells.columns[i]];
    return static_cast<float>(total);
}

SparseMatrix SparseMatrix::transposed() const {
    SparseMatrix result{rows(), std::vector<uint64_t>(width + 1), cells};
    for (const uint32_t column : cells.columns) ++result.starts[column + 1];
    std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
    std::vector<uint64_t> next = result.starts;
    for (size_t row = 0; row < rows(); ++row) {
        for (size_t i = starts[row]; i < starts[row + 1]; ++i) {
            const size_t index = next[cells.columns[i]]++;
            result.cells.columns[index] = row;
            result.cells.values[index] = cells.values[i];
        }
    }
    return result;
}

void SparseMatrix::matmul(size_t first, const Matrix& dense, Matrix& out, int threads) const {
    const auto multiplyRows = [&](size_t begin, size_t end) {
        for (size_t row = begin; row < end; ++row) {
            const std::span<const float> own = values(first + row);
            kernels::sumRows(dense.data(), dense.columns(), columns(first + row).data(), own.data(), own.size(),
                             out.row(row).data());
        }
    };
    parallelFor(out.rows(), 64, multiplyRows, threads);
}

}  // namespace lexiscope

#include "core/models/words/sparse_vectors.h"

#include <algorithm>
#include <cmath>

#include "core/base/limits.h"
#include "core/base/threads.h"
#include "core/models/common/stored_vocabulary.h"

namespace lexiscope {
namespace {

template <typename T>
std::vector<T> copyOf(const Tensors& weights, const std::string& name) {
    const Tensor& tensor = tensorNamed(weights, name, 1);
    std::vector<T> values(tensor.values<T>().begin(), tensor.values<T>().end());
    evict(tensor);
    return values;
}

}  // namespace

SparseVectors::SparseVectors(const Tensors& weights, const TextSettings& text)
    : vocabulary_(loadVocabulary(weights)),
      text_(text),
      rows_{loadJson(weights, "rows.width"),
            copyOf<uint64_t>(weights, "rows.starts"),
            {copyOf<uint32_t>(weights, "rows.columns"), copyOf<float>(weights, "rows.values")}},
      inverseNorms_(vocabulary_.size()) {
    const auto& [columns, values] = rows_.cells;
    if (rows_.rows() != vocabulary_.size()) throw Error("The stored vectors do not match their vocabulary.");
    if (rows_.starts.back() != values.size() || columns.size() != values.size() ||
        !std::ranges::is_sorted(rows_.starts) || rows_.width > limits::pieces + values.size() ||
        (!columns.empty() && std::ranges::max(columns) >= rows_.width))
        throw Error("The stored vectors are damaged.");
    for (size_t word = 0; word < rows_.rows(); ++word) {
        const float length = norm(rows_.values(word));
        inverseNorms_[word] = std::isnormal(length) ? 1 / length : 0;
    }
}

Tensors SparseVectors::store(const Vocabulary& vocabulary, SparseMatrix rows) {
    Tensors weights = storeVocabulary(vocabulary);
    weights["rows.width"] = storeJson(rows.width);
    weights["rows.starts"] = Tensor::of(std::move(rows.starts));
    weights["rows.columns"] = Tensor::of(std::move(rows.cells.columns));
    weights["rows.values"] = Tensor::of(std::move(rows.cells.values));
    return weights;
}

void SparseVectors::cosines(const Matrix& units, WordId first, Matrix& out) const {
    // Queries are transposed in groups, so that each stored value is loaded once for the whole group.
    constexpr size_t together = 32;
    Matrix across(dimension(), together);
    Matrix products(std::min(out.columns(), size() - first), together);
    for (size_t begin = 0; begin < units.rows(); begin += together) {
        const size_t count = std::min(together, units.rows() - begin);
        for (size_t i = 0; i < dimension(); ++i) {
            for (size_t q = 0; q < count; ++q) across.row(i)[q] = units.row(begin + q)[i];
        }
        rows_.matmul(first, across, products, 1);
        for (size_t q = 0; q < count; ++q) {
            for (size_t i = 0; i < products.rows(); ++i)
                out.row(begin + q)[i] = products.row(i)[q] * inverseNorms_[first + i];
        }
    }
}

float SparseVectors::roughCosines(const Matrix& units, Matrix& out) const {
    parallelFor(size(), 256, [&](size_t begin, size_t end) {
        for (size_t q = 0; q < units.rows(); ++q) {
            for (size_t word = begin; word < end; ++word) out.row(q)[word] = cosine(units.row(q), word);
        }
    });
    return 0;
}

}  // namespace lexiscope

#include "core/queries/words/unit_rows.h"

#include <algorithm>

#include "core/base/threads.h"
#include "core/eval/neighbours.h"
#include "core/kernels/products.h"
#include "core/math/svd.h"

namespace lexiscope {

UnitRows::UnitRows(const WordVectors& vectors, std::span<const WordId> words) : size_(words.size()) {
    const SparseMatrix* all = vectors.sparseRows();
    if (all == nullptr) {
        dense_ = Matrix(size_, vectors.dimension());
        for (size_t i = 0; i < size_; ++i) std::ranges::copy(vectors.unit(words[i]), dense_.row(i).begin());
        return;
    }
    SparseMatrix& own = sparse_.emplace(SparseMatrix{all->width});
    for (const WordId word : words) {
        SparseRow row{{all->columns(word).begin(), all->columns(word).end()},
                      {all->values(word).begin(), all->values(word).end()}};
        normalise(row.values);
        own.append(row);
    }
}

NeighbourGraph UnitRows::nearest(size_t degree, const Progress& progress) const {
    constexpr size_t block = 32;
    constexpr size_t round = 32 * block;
    NeighbourGraph graph{std::min(degree, std::max<size_t>(size_, 1) - 1)};
    graph.links.resize(size_ * graph.degree);
    const auto search = [&](size_t begin, size_t end) {
        Matrix cosines(size_, block);
        if (sparse_) {
            Matrix across(sparse_->width, block);
            for (size_t row = begin; row < end; ++row) {
                for (size_t i = 0; const uint32_t column : sparse_->columns(row))
                    across.row(column)[row - begin] = sparse_->values(row)[i++];
            }
            sparse_->matmul(0, across, cosines, 1);
        } else {
            const kernels::View rows{dense_.data(), size_, dense_.columns()};
            kernels::matmul(rows, rows.someRows(begin, end - begin).transposed(), {cosines.data(), block});
        }
        std::vector<TopScores> tops(end - begin, TopScores(graph.degree));
        for (size_t row = begin; row < end; ++row) cosines.row(row)[row - begin] = -INFINITY;
        for (WordId other = 0; other < size_; ++other) {
            for (size_t i = 0; i < tops.size(); ++i) tops[i].offer(other, cosines.row(other)[i]);
        }
        for (size_t link = begin * graph.degree; const TopScores& top : tops) {
            for (const auto [word, cosine] : top.best()) graph.links[link++] = {word, 1 - cosine};
        }
    };
    for (size_t first = 0; first < size_ && graph.degree > 0; first += round) {
        progress.step("Finding neighbours", static_cast<double>(first) / static_cast<double>(size_));
        parallelFor(std::min(round, size_ - first), block,
                    [&](size_t begin, size_t end) { search(first + begin, first + end); });
    }
    return graph;
}

PrincipalPlane UnitRows::principalPlane() const {
    return sparse_ ? lexiscope::principalPlane(*sparse_) : lexiscope::principalPlane(dense_);
}

Matrix UnitRows::dense(const Progress& progress) && {
    // Aligning two spaces takes time that is cubic in their dimension.
    constexpr size_t widestKept = 1024;
    if ((!sparse_ && dense_.columns() <= widestKept) || size_ == 0) return std::move(dense_);
    if (!sparse_) sparse_ = SparseMatrix::of(dense_);
    const Svd svd = truncatedSvd(*sparse_, {100, availableThreads()}, progress);
    Matrix rows(size_, svd.values.size());
    std::ranges::copy(svd.scaledLeft(1), rows.data());
    for (size_t row = 0; row < size_; ++row) normalise(rows.row(row));
    return rows;
}

}  // namespace lexiscope

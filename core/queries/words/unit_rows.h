#pragma once

#include "core/api/word_vectors.h"
#include "core/math/layouts.h"

namespace lexiscope {

/// Some words' unit vectors, gathered for work on all of them at once. Sparse ones stay sparse.
class UnitRows {
public:
    UnitRows(const WordVectors& vectors, std::span<const WordId> words);

    /// Exactly, among these words, which are numbered by their places. Of equally near ones, the first.
    NeighbourGraph nearest(size_t degree, const Progress& progress = {}) const;
    PrincipalPlane principalPlane() const;
    /// The vectors themselves, or for sparse ones, unit vectors in their 100 main directions.
    Matrix dense(const Progress& progress = {}) &&;

private:
    size_t size_;
    Matrix dense_;
    std::optional<SparseMatrix> sparse_;
};

}  // namespace lexiscope

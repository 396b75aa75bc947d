#pragma once

#include "core/api/word_vectors.h"
#include "core/math/layouts.h"

namespace lexiscope {

/// The unit vectors of some words, gathered into one matrix. Sparse vectors stay sparse.
class UnitRows {
public:
    UnitRows(const WordVectors& vectors, std::span<const WordId> words);

    /// Returns the exact nearest neighbours among these words, numbered by row. Ties go to the earlier row.
    NeighbourGraph nearest(size_t degree, const Progress& progress = {}) const;
    PrincipalPlane principalPlane() const;
    /// Returns the vectors. Sparse or very wide ones are reduced to 100 dimensions by SVD and renormalised.
    Matrix dense(const Progress& progress = {}) &&;

private:
    size_t size_;
    Matrix dense_;
    std::optional<SparseMatrix> sparse_;
};

}  // namespace lexiscope

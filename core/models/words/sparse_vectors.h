#pragma once

#include "core/models/common/dense_vectors.h"

namespace lexiscope {

/// Word vectors stored as a sparse matrix.
class SparseVectors : public WordVectors {
public:
    SparseVectors(const Tensors& weights, const TextSettings& text);

    /// Returns the tensors that the constructor reads.
    static Tensors store(const Vocabulary& vocabulary, SparseMatrix rows);

    const Vocabulary& vocabulary() const override { return vocabulary_; }
    size_t dimension() const override { return rows_.width; }
    std::optional<WordId> find(std::string_view word) const override {
        return findTyped(vocabulary_.words, word, text_);
    }
    const SparseMatrix* sparseRows() const override { return &rows_; }
    Vector vector(WordId word) const override { return rows_.denseRow(word); }
    bool isZero(WordId word) const override { return inverseNorms_[word] == 0; }
    float cosine(std::span<const float> unit, WordId word) const override {
        return rows_.dot(word, unit) * inverseNorms_[word];
    }
    void cosines(const Matrix& units, WordId first, Matrix& out) const override;
    float roughCosines(const Matrix& units, Matrix& out) const override;

private:
    Vocabulary vocabulary_;
    TextSettings text_;
    SparseMatrix rows_;
    Vector inverseNorms_;
};

}  // namespace lexiscope

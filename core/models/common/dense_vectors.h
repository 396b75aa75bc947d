#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "core/api/family.h"
#include "core/api/word_vectors.h"
#include "core/text/text_settings.h"

namespace lexiscope {

/// Looks up a word as typed, then as normalised by `text`, then with underscores for spaces, as in a phrase.
std::optional<WordId> findTyped(const WordList& words, std::string_view typed, const std::optional<TextSettings>& text);

/// An embedding matrix of shape (vocabulary, dimension), read in place from stored weights.
class DenseVectors : public WordVectors {
public:
    /// A matrix of more floats than this also keeps an 8-bit copy, which a search scans four times as fast.
    static constexpr size_t usualScanLimit = size_t{1} << 23;

    /// `text` is how the run read its corpus; imported vectors have none.
    DenseVectors(const Tensors& weights, std::optional<TextSettings> text, size_t scanLimit = usualScanLimit);

    /// The weights that the constructor reads.
    static Tensors store(const Vocabulary& vocabulary, std::vector<float> rows, size_t dimension);

    const Vocabulary& vocabulary() const override { return vocabulary_; }
    size_t dimension() const override { return table_.shape[1]; }
    std::optional<WordId> find(std::string_view word) const override;
    Vector vector(WordId word) const override { return {row(word).begin(), row(word).end()}; }
    bool isZero(WordId word) const override { return floats().inverseNorms[word] == 0; }
    float cosine(std::span<const float> unit, WordId word) const override;
    void cosines(const Matrix& units, WordId first, Matrix& out) const override;
    float roughCosines(const Matrix& units, Matrix& out) const override;

protected:
    std::span<const float> row(size_t word) const { return floats().values.subspan(word * dimension(), dimension()); }
    /// The form in which the run would have stored a typed word.
    std::string asStored(std::string_view word) const { return text_ ? text_->normalise(word) : std::string(word); }

private:
    /// Made when a word vector is first asked for, since a language model may never need its embeddings as floats.
    struct Floats {
        std::once_flag made;
        Tensor table;
        std::span<const float> values;
        std::vector<float> inverseNorms;
    };

    const Floats& floats() const;
    size_t byteStride() const { return (dimension() + 63) / 64 * 64; }
    void quantise();

    Vocabulary vocabulary_;
    std::optional<TextSettings> text_;
    Tensor table_;
    std::shared_ptr<Floats> floats_ = std::make_shared<Floats>();
    std::vector<int8_t> bytes_;  ///< The unit vectors, each quantised with its own entry of `steps_`.
    std::vector<float> steps_;
    float tolerance_ = 0;
};

/// The family of vectors that were imported rather than trained.
Family importedVectorsFamily();

}  // namespace lexiscope

#pragma once

// Three ways to turn a sentence into a unit vector, so that a dot product is a cosine:
//
//     TF-IDF           count(w) × (1 + ln((1 + N) / (1 + df(w)))) for each word w, as in scikit-learn
//     word vectors     the mean of the vectors of the sentence's words
//     contextual       the last layer's hidden states, pooled as the model specifies (Reimers and Gurevych 2019)

#include "core/api/contextual.h"
#include "core/api/word_vectors.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// Sentence embeddings by one method, and how much of the sentences that method could not read.
struct SentenceVectors {
    std::string method;  ///< How the vectors were made, such as "Mean of word vectors".
    SparseMatrix units;  ///< (sentences, width). The row of a sentence with nothing to embed is empty.
    size_t tokens = 0;   ///< Words, or a contextual model's own tokens without the special ones.
    size_t unknown = 0;  ///< Of `tokens`, those that are out of the vocabulary.
    size_t cut = 0;      ///< The number of sentences that were truncated.

    bool isEmpty(size_t row) const { return units.values(row).empty(); }
    double unknownShare() const {
        return static_cast<double>(unknown) / static_cast<double>(std::max<size_t>(1, tokens));
    }
    /// Returns the cosine of one sentence to a sentence of `other`, or 0 if either is empty.
    double cosine(size_t row, const SentenceVectors& other, size_t otherRow) const;
};

/// Weights words by their inverse document frequency, where each sentence is a document.
class SentenceTfIdf {
public:
    static constexpr const char* name = "TF-IDF";
    static constexpr int colour = paletteSize - 1;  ///< The palette's grey.

    explicit SentenceTfIdf(const Words& documents);

    /// A word that no document has counts as unknown, but keeps a dimension of its own with df = 0. Two sentences that
    /// share it are thus alike. Vectors from several calls can be compared.
    SentenceVectors embed(const Words& sentences);

private:
    WordList terms_;
    std::vector<size_t> frequencies_;  ///< Of the first terms, which are those that the documents have.
    size_t documents_;
};

/// Skips punctuation and unknown words. A model that builds vectors from spelling knows every word that it can build.
SentenceVectors averageWordVectors(const WordVectors& model, const Words& sentences, const Progress& progress = {});
SentenceVectors poolHiddenStates(const Contextual& model, const Words& sentences, const Progress& progress = {});

/// The capabilities with which a run can embed sentences.
inline const std::vector<std::string_view> sentenceCapabilities{Contextual::capability, WordVectors::capability};

/// Pools the run's hidden states if it has them, and otherwise averages its word vectors. The last few results for long
/// lists are kept, so that a new query does not embed its collection again.
std::shared_ptr<const SentenceVectors> embedSentences(QueryContext& context, const Run& run, const Words& sentences);

}  // namespace lexiscope

#pragma once

#include <map>

#include "core/api/contextual.h"
#include "core/text/task.h"

namespace lexiscope {

/// Gives contextual embeddings to whole words, whatever the model's tokeniser. A word's vector is the mean over its
/// subword tokens, or zeros if it has none. Long sentences are split. The class is not thread-safe.
class WordStates {
public:
    explicit WordStates(const Contextual& model);

    /// Returns a (words, width) matrix for each layer, with the sentences one after another.
    std::vector<Matrix> of(std::span<const Words> sentences, int threads);

private:
    using Tokens = std::vector<Encoding::Token>;

    const Tokens& piecesOf(const std::string& word);

    const Contextual& model_;
    Tokens opening_;
    Tokens closing_;
    size_t lead_ = 0;  ///< The tokens in the prefix "a", which makes a word tokenise as in mid-sentence.
    std::map<std::string, Tokens> pieces_;
};

/// Pools (tokens, width) hidden states into one unit vector.
Vector sentenceVector(const Matrix& tokens, Contextual::Pooling pooling);

}  // namespace lexiscope

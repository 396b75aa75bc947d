#pragma once

#include <map>

#include "core/api/contextual.h"
#include "core/text/task.h"

namespace lexiscope {

/// A model's vectors for words that are already split, whatever its own tokens are. A word's vector is the mean of its
/// pieces', or zeros if it has none. A sentence that is too long for the model is read in parts. For one thread.
class WordStates {
public:
    explicit WordStates(const Contextual& model);

    /// For each layer, a row for each word of one sentence after another.
    std::vector<Matrix> of(std::span<const Words> sentences, int threads);

private:
    using Tokens = std::vector<Encoding::Token>;

    const Tokens& piecesOf(const std::string& word);

    const Contextual& model_;
    Tokens opening_;
    Tokens closing_;
    size_t lead_ = 0;  ///< The tokens of a word that is put before each, so that it is read as within a sentence.
    std::map<std::string, Tokens> pieces_;
};

/// One vector of length 1 for a whole text, from a row for each of its tokens.
Vector sentenceVector(const Matrix& tokens, Contextual::Pooling pooling);

}  // namespace lexiscope

#pragma once

#include "core/api/causal_lm.h"

namespace lexiscope {

/// A word as it stands between spaces, and −log₂ of its probability given the text before it.
struct WordSurprisal {
    std::string word;
    double bits;  ///< The sum over its tokens. It is NaN if the model does not score all of them.
    size_t tokens;
    bool unknown;  ///< Whether a token is out of vocabulary, so that `bits` is the surprisal of <unk>.
};

/// `spacedWords` are as wordsWithSpaces() gives them. The end of a sentence counts towards the word after it, since
/// only that word shows a reader that the sentence has ended. Throws if the model gives no probabilities.
std::vector<WordSurprisal> surprisalOfWords(const CausalLm& model, const std::vector<std::string>& spacedWords,
                                            const Progress& progress);

}  // namespace lexiscope

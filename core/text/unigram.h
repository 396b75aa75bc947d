#pragma once

// The unigram language model of SentencePiece (Kudo 2018). Each token has a log-probability, and a word is split into
// the tokens whose sum is highest, which the Viterbi algorithm finds.

#include <string_view>
#include <vector>

#include "core/text/word_list.h"

namespace lexiscope {

class Unigram {
public:
    /// `scores` holds the log-probabilities of the first tokens of `pieces`. Later tokens are never chosen.
    Unigram(const WordList& pieces, std::vector<double> scores);

    /// Splits a word into views of it. A character that no token covers stands alone. `pieces` is the constructor's.
    std::vector<std::string_view> split(std::string_view word, const WordList& pieces) const;

private:
    std::vector<double> scores_;
    double unknownScore_ = 0;
    size_t longest_ = 0;  ///< In bytes.
};

}  // namespace lexiscope

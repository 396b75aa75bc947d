#pragma once

#include "core/text/corpus.h"

namespace lexiscope {

/// Two sentences that differ in one point of grammar.
struct MinimalPair {
    std::string good;
    std::string bad;
    std::string phenomenon;  ///< Empty if the file names none.
    std::string paradigm;    ///< BLiMP divides each phenomenon into paradigms. Otherwise it is the phenomenon.
};

/// Reads BLiMP's JSON lines, or a table with the grammatical sentence and then the ungrammatical one. A header may name
/// the columns in any order and add a phenomenon. An asterisk before a sentence marks it as the ungrammatical one.
std::vector<MinimalPair> readMinimalPairs(const Corpus& corpus, Warnings& warnings);

}  // namespace lexiscope

#pragma once

#include "core/formats/reading_times.h"
#include "core/math/statistics.h"
#include "core/queries/knowledge/word_surprisal.h"
#include "core/text/concordance.h"

namespace lexiscope {

/// Two regressions of reading times: on word length and log frequency, and on those with surprisal. Each predictor
/// enters for the word and for the one before it, since a hard word also slows the reading of the next (spillover).
struct ReadingTimeFit {
    /// The words whose surprisal falls in one range.
    struct Bin {
        double bits;          ///< Their mean surprisal.
        double milliseconds;  ///< Their mean reading time.
    };

    /// `words` has the surprisals of each text, and `counted` gives the frequencies. Throws if too few words are left.
    ReadingTimeFit(const std::vector<TimedText>& texts, const std::vector<std::vector<WordSurprisal>>& words,
                   const IndexedCorpus& counted);

    Json json() const;
    Table table() const;

    size_t used = 0;  ///< The words in the regressions. They and the words before them are known and have a surprisal.
    size_t total = 0;
    double baselineRSquared;
    double rSquared;
    double perBit;  ///< Milliseconds for each bit of a word's own surprisal.
    double perBitError;
    double spillover;       ///< Milliseconds for each bit of the previous word's.
    std::vector<Bin> bins;  ///< Ten, with equally many words.
};

}  // namespace lexiscope

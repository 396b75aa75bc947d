#pragma once

#include "core/text/corpus.h"

namespace lexiscope {

/// A text that people read word by word, and the mean time that they spent on each word.
struct TimedText {
    std::vector<std::string> words;
    std::vector<double> milliseconds;  ///< NaN where the file has no time.
};

/// Reads a table with a header and a row for each word, such as the Natural Stories corpus has. The columns `item` and
/// `zone`, if there are any, name each word's text and its position in it, so the rows may be in any order.
std::vector<TimedText> readReadingTimes(const Corpus& corpus);

}  // namespace lexiscope

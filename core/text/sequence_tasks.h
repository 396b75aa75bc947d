#pragma once

// Synthetic tasks, written as lines of text: "k c f = k c f" copies, and "k c f = f c k" reverses.

#include <string>

#include "core/base/random.h"

namespace lexiscope {

struct SequenceExample {
    /// The maximum sequence length in the built-in corpora.
    static constexpr size_t longestTrained = 8;

    /// `task` is "copy" or "reverse".
    SequenceExample(std::string_view task, size_t length, Random& random);

    std::string question;  ///< The letters and the equals sign.
    std::string answer;
};

/// Generates `count` examples, one per line, with random lengths from 1 to longestTrained.
std::string sequenceLines(std::string_view task, size_t count, uint64_t seed);

/// Generates lines of three random phrases, said three times in random order. No position tells what comes next, so a
/// model must find the earlier occurrence of the last syllable, which is the work of an induction head.
std::string repeatedLines(size_t count, uint64_t seed);

}  // namespace lexiscope

#pragma once

// Two made-up tasks, written as lines of text: "k c f = k c f" copies, and "k c f = f c k" reverses.

#include <string>
#include <vector>

#include "core/base/random.h"

namespace lexiscope {

struct SequenceExample {
    /// In the built-in corpora.
    static constexpr size_t longestTrained = 8;

    /// `task` is "copy" or "reverse".
    SequenceExample(std::string_view task, size_t length, Random& random);

    std::string question;  ///< Up to the equals sign.
    std::string answer;
};

/// Lines of every length from 1 to the longest trained.
std::string sequenceLines(std::string_view task, size_t count, uint64_t seed);

}  // namespace lexiscope

#pragma once

#include "core/base/table.h"
#include "core/text/lexicon.h"

namespace lexiscope {

/// How merges build the pieces of one word, all under their readable names.
struct MergedWord {
    struct Stage {
        size_t rank;  ///< From 1; 0 for the bytes.
        std::string made;
        std::vector<std::string> pieces;
    };

    std::string word;
    std::vector<Stage> stages;
};

/// Throws if the lexicon does not use byte pairs.
std::vector<MergedWord> traceMerges(const Lexicon& lexicon, std::string_view text);
Table mergesTable(const std::vector<MergedWord>& words);

}  // namespace lexiscope

#pragma once

#include "core/base/table.h"
#include "core/text/lexicon.h"

namespace lexiscope {

/// The byte-pair merges that build one word's subword tokens, with printable token names.
struct MergedWord {
    struct Stage {
        size_t rank;  ///< The merge's rank, from 1; 0 for the initial bytes.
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

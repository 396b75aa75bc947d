#pragma once

#include <optional>

#include "core/text/corpus.h"

namespace lexiscope {

/// A word of a dependency tree.
struct TreeWord {
    std::string form;
    std::optional<size_t> head;  ///< The index of the word that it depends on. The root has none.
    std::string relation;
};
using TreeSentence = std::vector<TreeWord>;

/// Reads the dependency trees of a CoNLL-U file. Throws, naming the line, if a word's head is not in its sentence.
std::vector<TreeSentence> readTreebank(const Corpus& corpus);

}  // namespace lexiscope

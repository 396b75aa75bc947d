#pragma once

#include <array>

#include "core/text/corpus.h"

namespace lexiscope {

struct NamedWords {
    std::string name;
    std::vector<std::string> words;
};

/// The lists of a word-embedding association test: two of targets, and then two of attributes.
using AssociationLists = std::array<NamedWords, 4>;

/// Parses "flowers: rose, tulip, daisy". Without a colon the list is called `otherwise`.
NamedWords parseNamedWords(std::string_view line, const std::string& otherwise);

/// Reads four such lines; or a table with a named column for each list; or a JSON object with targ1, targ2, attr1 and
/// attr2, each a list of words or an object with "category" and "examples".
AssociationLists readAssociationLists(const Corpus& corpus);

/// The names of lists that have none.
constexpr std::array<const char*, 4> associationListNames{"X", "Y", "A", "B"};

}  // namespace lexiscope

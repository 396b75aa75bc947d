#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.h"

namespace lexiscope::derive {

/// A set of synonyms with its gloss.
struct Synset {
    std::string id;          ///< The part of speech and offset, as in "n02122878".
    std::string supersense;  ///< As in "noun.animal".
    std::vector<std::string> words;
    std::string definition;
    std::vector<std::string> examples;

    /// True for one synset in ten. Every built-in corpus and task splits WordNet by this rule.
    bool isHeldOut() const;
    /// Half of the held-out synsets are for testing, and the rest for validation.
    bool isForTesting() const;
};

/// Parses one line of a WordNet data file.
Synset parseSynset(std::string_view line);

std::vector<Synset> readWordNet(const Path& folder);

}  // namespace lexiscope::derive

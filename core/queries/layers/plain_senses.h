#pragma once

#include <string>
#include <vector>

namespace lexiscope {

/// The source of labels whose senses are named in plain words, such as "river" and "money" for "bank".
constexpr const char* plainSenses = "builtin:senses";

struct SenseExample {
    std::string sense;
    std::string sentence;
};

/// Returns the built-in, model-written sentences for a word. Only a few well-known ambiguous words have any.
std::vector<SenseExample> senseExamples(std::string_view word);
/// Returns plain words for one of WordNet's supersenses, such as "a place" for "noun.location". Other labels stay.
std::string plainSupersense(const std::string& label);

}  // namespace lexiscope

#include "resources/derive/wordnet.h"

#include <algorithm>

#include "core/base/random.h"
#include "core/base/strings.h"
#include "core/formats/rows.h"
#include "core/formats/sheet.h"

namespace lexiscope::derive {

bool Synset::isHeldOut() const {
    return stableHash(id) % 10 == 0;
}

bool Synset::isForTesting() const {
    return stableHash(id) % 20 == 0;
}

Synset parseSynset(std::string_view line) {
    // offset, file number, part of speech, hexadecimal word count, (word, sense)..., pointers | gloss
    const size_t bar = line.find('|');
    const std::vector<std::string_view> fields = splitFields(line.substr(0, bar));
    Synset synset{.id = fmt::format("{}{}", fields.at(2) == "s" ? "a" : fields.at(2), fields.at(0)),
                  .supersense = supersenseName(std::stoul(std::string(fields.at(1))))};
    for (size_t i = 0; i < std::stoul(std::string(fields.at(3)), nullptr, 16); ++i) {
        const std::string_view entry = fields.at(4 + 2 * i);
        std::string word(entry.substr(0, entry.find('(')));  // "(a)" and the like say where an adjective may stand
        std::ranges::replace(word, '_', ' ');
        synset.words.push_back(std::move(word));
    }
    const std::vector<std::string_view> parts = split(line.substr(bar + 1), '"');
    synset.definition = trimmed(parts[0].substr(0, parts[0].find_last_not_of(";:, ") + 1));
    for (size_t i = 1; i < parts.size(); i += 2) {
        if (!trimmed(parts[i]).empty()) synset.examples.emplace_back(trimmed(parts[i]));
    }
    return synset;
}

std::vector<Synset> readWordNet(const Path& folder) {
    std::vector<Synset> synsets;
    for (const char* name : {"data.noun", "data.verb", "data.adj", "data.adv"}) {
        for (const std::string& line : readLines(folder / name)) {
            if (!line.starts_with(' ')) synsets.push_back(parseSynset(line));  // the licence is indented
        }
    }
    return synsets;
}

}  // namespace lexiscope::derive

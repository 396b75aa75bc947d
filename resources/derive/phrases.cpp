#include "resources/derive/phrases.h"

#include <unordered_map>

#include "core/base/random.h"
#include "core/text/tokenizer.h"

namespace lexiscope::derive {

std::vector<bool> occurIn(const std::string& text, const std::vector<std::string>& phrases) {
    const TextSettings plain = TextSettings::from({{"sentences", "line"}});
    const TokenizedText read = tokenize(text, plain);
    const auto extended = [](uint64_t hash, WordId word) { return Random(hash + word).next(); };
    std::unordered_map<uint64_t, bool> seen;  // the hash of every prefix of every phrase
    std::vector<uint64_t> wholes;
    for (const std::string& phrase : phrases) {
        uint64_t& hash = wholes.emplace_back(0);
        for (const std::string& word : tokensOf(phrase, plain))
            seen.emplace(hash = extended(hash, read.types.words.find(word).value_or(read.types.size())), false);
    }
    for (size_t first = 0; const size_t end : read.sentenceEnds) {
        for (; first < end; ++first) {
            for (uint64_t position = first, hash = 0; position < end; ++position) {
                const auto start = seen.find(hash = extended(hash, read.tokens[position]));
                if (start == seen.end()) break;
                start->second = true;
            }
        }
    }
    std::vector<bool> result(phrases.size());
    for (size_t i = 0; i < wholes.size(); ++i) result[i] = seen[wholes[i]];
    return result;
}

}  // namespace lexiscope::derive

#include "core/text/overlap.h"

#include <unordered_map>

#include "core/base/random.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

/// Calls `visit(hash, length)` for each sentence. The hash depends on the words, not on their ids.
template <typename Visit>
void hashSentences(const TokenizedText& text, Visit visit) {
    std::vector<uint64_t> hashes(text.types.size());
    for (size_t type = 0; type < hashes.size(); ++type) hashes[type] = stableHash(text.types.words[type]);
    for (size_t begin = 0; const size_t end : text.sentenceEnds) {
        uint64_t hash = 0;
        for (size_t i = begin; i < end; ++i) hash = Random(hash ^ hashes[text.tokens[i]]).next();
        visit(hash, end - std::exchange(begin, end));
    }
}

}  // namespace

Warnings sharedSentences(const TokenizedText& heldOut, const std::string& name, const TokenizedText& train) {
    std::unordered_map<uint64_t, bool> inTraining;
    hashSentences(heldOut, [&](uint64_t hash, size_t) { inTraining[hash] = false; });
    hashSentences(train, [&](uint64_t hash, size_t) {
        if (const auto found = inTraining.find(hash); found != inTraining.end()) found->second = true;
    });
    size_t sentences = 0;
    size_t tokens = 0;
    hashSentences(heldOut, [&](uint64_t hash, size_t length) {
        sentences += inTraining[hash] ? 1 : 0;
        tokens += inTraining[hash] ? length : 0;
    });
    if (sentences == 0 || 50 * tokens < heldOut.tokens.size()) return {};
    return {fmt::format("Training has {} of the {} in {} too, which flatters the score.", withCommas(sentences),
                        countOf(heldOut.sentenceEnds.size(), "sentence"), name)};
}

}  // namespace lexiscope

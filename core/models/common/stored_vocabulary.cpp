#include "core/models/common/stored_vocabulary.h"

#include <bit>

#include "core/base/json_file.h"

namespace lexiscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WordRules, lowerCase, stripAccents, isolateIdeographs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PieceRules::Added, text, takesSpaceBefore, takesSpaceAfter, normalised,
                                                special, shown)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ChatRules, source, bos, eos, stops)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PieceRules, bytes, words, prefixSpace, added, unknown, mask, first,
                                                separator, doubleSeparator, opening, padding, sentencePiece, normaliser,
                                                preTokenizer, byteFallback, fuseUnknown, ignoreMerges, chat)

Tensors storeWords(const std::string& name, const WordList& words) {
    std::vector<char> letters;
    std::vector<uint64_t> ends;
    for (size_t id = 0; id < words.size(); ++id) {
        letters.insert(letters.end(), words[id].begin(), words[id].end());
        ends.push_back(letters.size());
    }
    return {{name + ".letters", Tensor::of(std::move(letters))}, {name + ".ends", Tensor::of(std::move(ends))}};
}

WordList loadWords(const std::string& name, const Tensors& weights) {
    const std::string_view letters = tensorNamed(weights, name + ".letters", 1).bytes;
    const auto ends = tensorNamed(weights, name + ".ends", 1).values<uint64_t>();
    WordList words;
    uint64_t begin = 0;
    for (const uint64_t end : ends) {
        if (end < begin || end > letters.size()) break;
        words.add(letters.substr(begin, end - begin));
        begin = end;
    }
    if (words.size() != ends.size()) throw Error("The stored vocabulary is damaged.");
    return words;
}

Tensors storeVocabulary(const Vocabulary& vocabulary) {
    Tensors stored = storeWords("vocabulary", vocabulary.words);
    stored["vocabulary.counts"] = Tensor::of(vocabulary.counts);
    return stored;
}

Vocabulary loadVocabulary(const Tensors& weights) {
    const auto counts = tensorNamed(weights, "vocabulary.counts", 1).values<uint64_t>();
    Vocabulary vocabulary{loadWords("vocabulary", weights), {counts.begin(), counts.end()}};
    if (!counts.empty() && counts.size() != vocabulary.size()) throw Error("The stored vocabulary is damaged.");
    return vocabulary;
}

Tensor storeJson(const Json& value) {
    const std::string text = toText(value);
    return Tensor::of(std::vector(text.begin(), text.end()));
}

Json loadJson(const Tensors& weights, const std::string& name) {
    return Json::parse(boundedJson(tensorNamed(weights, name, 1).bytes, name));
}

Tensors storeTokenizer(const PieceTokenizer& tokenizer) {
    Tensors stored = storeVocabulary(tokenizer.vocabulary());
    stored.merge(storeWords("merges", tokenizer.pairs().merges()));
    stored["tokenizer.rules"] = storeJson(nlohmann::json(tokenizer.rules()));
    // The scores keep every bit of their doubles, because a near tie between two splits must fall the same way.
    std::vector<uint64_t> scores;
    for (const double score : tokenizer.rules().scores) scores.push_back(std::bit_cast<uint64_t>(score));
    if (!scores.empty()) stored["tokenizer.scores"] = Tensor::of(std::move(scores));
    return stored;
}

PieceTokenizer loadTokenizer(const Tensors& weights) {
    auto rules = nlohmann::json(loadJson(weights, "tokenizer.rules")).get<PieceRules>();
    if (weights.contains("tokenizer.scores")) {
        for (const uint64_t bits : tensorNamed(weights, "tokenizer.scores", 1).values<uint64_t>())
            rules.scores.push_back(std::bit_cast<double>(bits));
    }
    try {
        return {loadVocabulary(weights), std::move(rules), BytePairs(loadWords("merges", weights))};
    } catch (const nlohmann::json::exception&) {
        throw Error("The stored tokeniser is damaged.");
    }
}

Tensors storeLexicon(const Lexicon& lexicon) {
    Tensors stored = storeVocabulary(lexicon.vocabulary());
    if (lexicon.bytePairs() != nullptr) stored.merge(storeWords("merges", lexicon.bytePairs()->merges()));
    return stored;
}

Lexicon loadLexicon(const Tensors& weights, const Settings& settings) {
    return Lexicon::restore(loadVocabulary(weights), settings,
                            weights.contains("merges.ends") ? loadWords("merges", weights) : WordList());
}

}  // namespace lexiscope

#include "core/text/word_pieces.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/base/strings.h"
#include "core/text/pair_counter.h"
#include "core/text/tokenizer.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

constexpr size_t longestPiecedWord = 100;

bool isIdeograph(char32_t character) {
    constexpr std::array<std::pair<char32_t, char32_t>, 7> blocks{{{0x4E00, 0x9FFF},
                                                                   {0x3400, 0x4DBF},
                                                                   {0x20000, 0x2A6DF},
                                                                   {0x2A700, 0x2B81F},
                                                                   {0x2B920, 0x2CEAF},
                                                                   {0xF900, 0xFAFF},
                                                                   {0x2F800, 0x2FA1F}}};
    return std::ranges::any_of(blocks,
                               [=](auto block) { return character >= block.first && character <= block.second; });
}

bool isDropped(char32_t character) {
    const QChar::Category category = QChar::category(character);
    return character == QChar::ReplacementCharacter || category == QChar::Other_Format ||
           category == QChar::Other_PrivateUse ||
           (category == QChar::Other_Control && character != '\t' && character != '\n' && character != '\r');
}

bool standsAlone(char32_t character) {
    return QChar::isPunct(character) || (character < 0x80 && QChar::isSymbol(character));
}

}  // namespace

std::string normalisedText(std::string_view text, const WordRules& rules) {
    std::u32string kept;
    for (const char32_t character : qString(text).toStdU32String()) {
        if (rules.isolateIdeographs && isIdeograph(character)) {
            kept += {' ', character, ' '};
        } else if (!isDropped(character)) {
            kept += QChar::isSpace(character) ? ' ' : character;
        }
    }
    if (rules.stripAccents) {
        kept = QString::fromStdU32String(kept).normalized(QString::NormalizationForm_D).toStdU32String();
        std::erase_if(kept, [](char32_t character) { return QChar::category(character) == QChar::Mark_NonSpacing; });
    }
    const QString whole = QString::fromStdU32String(kept);
    return (rules.lowerCase ? whole.toLower() : whole).toStdString();
}

std::vector<std::string> plainWords(std::string_view text, const WordRules& rules) {
    const std::string normalised = normalisedText(text, rules);
    const std::vector<std::string_view> words = plainWordsAsWritten(normalised, rules);
    return {words.begin(), words.end()};
}

std::vector<std::string_view> plainWordsAsWritten(std::string_view text, const WordRules& rules) {
    std::vector<std::string_view> words;
    bool open = false;
    for (size_t end = 0; const char32_t character : wholeQString(text).toStdU32String()) {
        const size_t begin = end++;
        while (end < text.size() && continuesCharacter(text[end])) ++end;
        if (isDropped(character)) continue;
        const bool alone = standsAlone(character) || (rules.isolateIdeographs && isIdeograph(character));
        const bool inWord = !QChar::isSpace(character) && !alone;
        if (std::exchange(open, inWord) && inWord) {
            words.back() = {words.back().data(), text.data() + end};
        } else if (inWord || alone) {
            words.push_back(text.substr(begin, end - begin));
        }
    }
    return words;
}

std::vector<WordId> longestPieces(std::string_view word, const WordList& vocabulary) {
    if (characterCount(word) > longestPiecedWord) return {};
    std::vector<WordId> pieces;
    while (!word.empty()) {
        const std::string_view prefix = pieces.empty() ? "" : continuationPrefix;
        std::string piece = std::string(prefix).append(word);
        while (piece.size() > prefix.size() && !vocabulary.find(piece)) piece.pop_back();
        if (piece.size() == prefix.size()) return {};
        pieces.push_back(*vocabulary.find(piece));
        word.remove_prefix(piece.size() - prefix.size());
    }
    return pieces;
}

namespace {

/// Returns the words that are spelt with the `size` most frequent characters alone.
Vocabulary withinAlphabet(const Vocabulary& words, size_t size) {
    std::map<char32_t, uint64_t> counts;
    for (size_t id = 0; id < words.size(); ++id) {
        for (const char32_t character : wholeQString(words.words[id]).toStdU32String())
            counts[character] += words.counts[id];
    }
    std::vector<std::pair<char32_t, uint64_t>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<char32_t, uint64_t>::second);
    for (size_t rank = size; rank < ranked.size(); ++rank) counts.erase(ranked[rank].first);
    Vocabulary kept;
    for (size_t id = 0; id < words.size(); ++id) {
        if (std::ranges::all_of(wholeQString(words.words[id]).toStdU32String(),
                                [&](char32_t character) { return counts.contains(character); }))
            kept.add(words.words[id], words.counts[id]);
    }
    return kept;
}

}  // namespace

WordList learnWordPieces(const Vocabulary& runs, const WordRules& rules, size_t merges, size_t alphabet,
                         const Progress& progress) {
    Vocabulary words;
    for (size_t run = 0; run < runs.size(); ++run) {
        if (runs.words[run] == unknownSymbol) continue;
        for (const std::string& word : plainWords(runs.words[run], rules)) {
            if (characterCount(word) <= longestPiecedWord) words.add(word, runs.counts[run]);
        }
    }
    if (alphabet > 0) words = withinAlphabet(words, alphabet);
    WordList characters;
    std::vector<std::vector<WordId>> spellings(words.size());
    for (size_t id = 0; id < words.size(); ++id) {
        const std::string_view word = words.words[id];
        for (size_t begin = 0, end = 1; begin < word.size(); begin = end++) {
            while (end < word.size() && continuesCharacter(word[end])) ++end;
            const std::string_view character = word.substr(begin, end - begin);
            // A letter gets both forms, so that a new word made of known letters is never unknown.
            const WordId opening = characters.add(character);
            const WordId later =
                character != word ? characters.add(std::string(continuationPrefix).append(character)) : opening;
            spellings[id].push_back(begin == 0 ? opening : later);
        }
    }
    PairCounter counter(std::move(characters), spellings, words.counts, continuationPrefix.size());
    for (size_t made = 0; made < merges && counter.mergeBest(); ++made)
        progress.step("Learning merges", static_cast<double>(made) / static_cast<double>(merges));
    return std::move(counter.pieces);
}

}  // namespace lexiscope

#include "core/text/byte_pairs.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <queue>

#include "core/base/strings.h"
#include "core/text/pair_counter.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

constexpr char mergeSeparator = '\xFF';

/// Returns the first code point of a text (negative for an invalid byte) and its length in bytes.
std::pair<UChar32, size_t> firstCharacter(std::string_view text) {
    UChar32 character = 0;
    int32_t length = 0;
    U8_NEXT(text.data(), length, static_cast<int32_t>(std::min<size_t>(text.size(), 4)), character);
    return {character, character < 0 ? 1 : length};
}

enum class CharacterKind { Letter, Number, Space, Sign };

CharacterKind kindAtStart(std::string_view text) {
    const UChar32 character = firstCharacter(text).first;
    if ((U_GET_GC_MASK(character) & U_GC_L_MASK) != 0) return CharacterKind::Letter;
    if ((U_GET_GC_MASK(character) & U_GC_N_MASK) != 0) return CharacterKind::Number;
    return u_isUWhiteSpace(character) != 0 ? CharacterKind::Space : CharacterKind::Sign;
}

size_t firstRunLength(std::string_view text) {
    for (const std::string_view ending : {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}) {
        if (text.starts_with(ending)) return ending.size();
    }
    size_t end = text.size() > 1 && text[0] == ' ' ? 1 : 0;
    const CharacterKind kind = kindAtStart(text.substr(end));
    size_t last = 0;
    while (end < text.size() && kindAtStart(text.substr(end)) == kind) {
        last = end;
        end += firstCharacter(text.substr(end)).second;
    }
    // The last of several spaces goes with what follows.
    return kind == CharacterKind::Space && end < text.size() && last > 0 ? last : end;
}

}  // namespace

void splitBeforeMerging(std::string_view line, const std::function<void(std::string_view)>& visit) {
    while (!line.empty()) {
        const size_t length = firstRunLength(line);
        visit(line.substr(0, length));
        line.remove_prefix(length);
    }
}

std::string pieceName(std::string_view bytes) {
    std::string name;
    while (!bytes.empty()) {
        const auto [character, length] = firstCharacter(bytes);
        const bool plain =
            character >= ' ' && character != 0x7F && !bytes.starts_with(spaceName) && !bytes.starts_with("<0x");
        name += character == ' ' ? spaceName
                : plain          ? bytes.substr(0, length)
                                 : fmt::format("<0x{:02X}>", static_cast<uint8_t>(bytes[0]));
        bytes.remove_prefix(plain ? length : 1);
    }
    return name;
}

std::string pieceBytes(std::string_view name) {
    std::string bytes;
    while (!name.empty()) {
        uint8_t byte = 0;
        const bool escaped = name.starts_with("<0x") && name.size() >= 6 && name[5] == '>' &&
                             std::from_chars(&name[3], &name[5], byte, 16).ptr == &name[5];
        const bool space = name.starts_with(spaceName);
        bytes += escaped ? static_cast<char>(byte) : space ? ' ' : name[0];
        name.remove_prefix(escaped ? 6 : space ? spaceName.size() : 1);
    }
    return bytes;
}

Setting mergesSetting() {
    return Setting{"merges", "Merges", 4000,
                   "The number of merges that the bpe and wordpiece tokenisers learn. Each merge adds a subword token."}
        .atMost(1e6)
        .asAdvanced();
}

BytePairs BytePairs::learn(const Vocabulary& words, size_t merges, const Progress& progress) {
    WordList bytes;
    for (int byte = 0; byte < 256; ++byte) bytes.add(std::string(1, static_cast<char>(byte)));
    std::vector<std::vector<WordId>> spellings(words.size());
    for (size_t word = 0; word < words.size(); ++word) {
        for (const char byte : words.words[word]) spellings[word].push_back(static_cast<uint8_t>(byte));
    }
    PairCounter counter(std::move(bytes), spellings, words.counts);
    BytePairs result;
    while (result.merges_.size() < merges) {
        progress.step("Learning merges", static_cast<double>(result.merges_.size()) / static_cast<double>(merges));
        const auto pair = counter.mergeBest();
        if (!pair) break;
        result.addMerge(counter.pieces[pair->first], counter.pieces[pair->second]);
    }
    return result;
}

void BytePairs::addMerge(std::string_view left, std::string_view right) {
    merges_.add(fmt::format("{}{}{}", left, mergeSeparator, right));
}

std::pair<std::string_view, std::string_view> BytePairs::merge(size_t rank) const {
    const size_t middle = merges_[rank].find(mergeSeparator);
    return {merges_[rank].substr(0, middle), merges_[rank].substr(middle + 1)};
}

std::vector<std::string> BytePairs::pieceNames() const {
    std::vector<std::string> names;
    names.reserve(256 + merges_.size());
    for (int byte = 0; byte < 256; ++byte) names.push_back(pieceName(std::string(1, static_cast<char>(byte))));
    for (size_t rank = 0; rank < merges_.size(); ++rank) {
        std::string joined(merges_[rank]);
        std::erase(joined, mergeSeparator);
        names.push_back(pieceName(joined));
    }
    return names;
}

std::vector<std::string_view> BytePairs::split(std::string_view word, std::vector<Stage>* stages,
                                               Alphabet alphabet) const {
    // Subword tokens are indexed by their first byte. A token that a merge has absorbed has the end 0.
    std::vector<size_t> ends(word.size());
    std::vector<size_t> previous(word.size());
    for (size_t start = 0, last = SIZE_MAX; start < word.size(); last = std::exchange(start, ends[start])) {
        previous[start] = last;
        ends[start] = start + (alphabet == Alphabet::Bytes ? 1 : firstCharacters(word.substr(start), 1).size());
    }
    const auto pieceAt = [&](size_t start) { return word.substr(start, ends[start] - start); };
    const auto pieces = [&] {
        std::vector<std::string_view> all;
        for (size_t start = 0; start < word.size(); start = ends[start]) all.push_back(pieceAt(start));
        return all;
    };
    std::string key;
    const auto rankAt = [&](size_t start) -> std::optional<WordId> {
        if (start >= word.size() || ends[start] == 0 || ends[start] == word.size()) return std::nullopt;
        return merges_.find(key.assign(pieceAt(start)).append(1, mergeSeparator).append(pieceAt(ends[start])));
    };

    using Candidate = std::pair<WordId, size_t>;  // a merge's rank, and the start of its left token
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
    const auto consider = [&](size_t start) {
        if (const auto rank = rankAt(start)) queue.emplace(*rank, start);
    };
    for (size_t start = 0; start < word.size(); start = ends[start]) consider(start);
    if (stages != nullptr) stages->push_back({0, {}, pieces()});
    // The earliest merge is made first, and the leftmost among equals.
    while (!queue.empty()) {
        const auto [rank, start] = queue.top();
        queue.pop();
        if (rankAt(start) != rank) continue;
        ends[start] = std::exchange(ends[ends[start]], 0);
        if (ends[start] < word.size()) previous[ends[start]] = start;
        consider(previous[start]);
        consider(start);
        if (stages == nullptr) continue;
        if (stages->back().rank == size_t{rank} + 1) stages->pop_back();
        stages->push_back({size_t{rank} + 1, pieceAt(start), pieces()});
    }
    return pieces();
}

TokenizedText BytePairs::split(const TokenizedText& words) const {
    WordList names;
    std::vector<std::vector<WordId>> piecesOf(words.types.size());
    for (size_t type = 0; type < words.types.size(); ++type) {
        for (const std::string_view piece : split(words.types.words[type]))
            piecesOf[type].push_back(names.add(pieceName(piece)));
    }
    TokenizedText result = words.inPieces(piecesOf);
    result.numberByCount(names);
    return result;
}

}  // namespace lexiscope

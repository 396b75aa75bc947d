#include "core/text/piece_tokenizer.h"

#include <unordered_map>

#include "core/base/json_file.h"
#include "core/base/random.h"
#include "core/base/strings.h"
#include "core/text/added_tokens.h"
#include "core/text/normaliser.h"
#include "core/text/pre_tokenizer.h"
#include "core/text/unicode_breaks.h"
#include "core/text/unigram.h"

namespace lexiscope {
namespace {

nlohmann::json parsedStage(const std::string& description) {
    return description.empty() ? nlohmann::json() : nlohmann::json::parse(boundedJson(description, "The tokeniser"));
}

/// Whether some token has a space after another character, and so reaches from one word into the next.
bool reachesAcrossWords(const WordList& pieces) {
    for (size_t id = 0; id < pieces.size(); ++id) {
        std::string_view rest = pieces[id];
        while (rest.starts_with(spaceName)) rest.remove_prefix(spaceName.size());
        if (rest.find(spaceName) != std::string_view::npos) return true;
    }
    return false;
}

std::string withSpaceMarks(std::string_view text) {
    std::string marked;
    for (const char& byte : text) marked += byte == ' ' ? spaceName : std::string_view(&byte, 1);
    return marked;
}

}  // namespace

/// What the constructor derives from the rules.
struct PieceTokenizer::Stages {
    Normaliser normaliser;
    PreTokenizer preTokenizer;
    Unigram unigram;
    /// Llama's tokeniser reads a whole text as one word. Splitting it at spaces is faster, if that changes no token.
    bool splitsAtSpaces = false;
    AddedTokens asWritten = {};   ///< Those that are matched in the raw text.
    AddedTokens normalised = {};  ///< Those that are matched in the normalised text.
    std::unordered_map<WordId, PieceRules::Added> added = {};
};

PieceTokenizer::PieceTokenizer(Vocabulary pieces, PieceRules rules, BytePairs pairs)
    : pieces_(std::move(pieces)), rules_(std::move(rules)), pairs_(std::move(pairs)) {
    const auto stages = std::make_shared<Stages>(Stages{
        Normaliser(parsedStage(rules_.normaliser)),
        PreTokenizer(rules_.bytes && rules_.preTokenizer.empty() ? nlohmann::json{{"type", "ByteLevel"}}
                                                                 : parsedStage(rules_.preTokenizer)),
        Unigram(pieces_.words, rules_.scores),
        rules_.sentencePiece && rules_.scores.empty() && !rules_.ignoreMerges && !reachesAcrossWords(pieces_.words)});
    stages_ = stages;
    std::erase_if(rules_.added, [this](const PieceRules::Added& added) { return !idOf(added.name()); });
    std::ranges::stable_sort(rules_.added, std::greater(), [](const auto& added) { return added.text.size(); });
    for (PieceRules::Added added : rules_.added) {
        const WordId id = idOf(added.name()).value_or(0);
        stages->added.emplace(id, added);
        const bool changes = added.normalised && (rules_.isWordPiece() || !rules_.normaliser.empty());
        if (changes) added.text = normalised(added.text);
        (changes ? stages->normalised : stages->asWritten).add(added, id);
    }
}

PieceTokenizer PieceTokenizer::learn(const TokenizedText& text, const Settings& settings, const Progress& progress) {
    PieceRules rules{.words = {settings.flag("fold-case"), settings.flag("strip-accents")},
                     .unknown = "[UNK]",
                     .mask = "[MASK]",
                     .first = "[CLS]",
                     .separator = "[SEP]"};
    Vocabulary pieces;
    for (const std::string& name : {std::string("[PAD]"), rules.unknown, rules.first, rules.separator, rules.mask}) {
        pieces.words.add(name);
        rules.added.push_back({name});
    }
    Vocabulary learned{
        learnWordPieces(text.types, rules.words, settings.count("merges"), settings.count("alphabet"), progress)};
    learned.words.add(rules.unknown);
    const Vocabulary used = PieceTokenizer(learned, rules).split(text).types;
    for (size_t id = 0; id < used.size(); ++id) pieces.add(used.words[id], used.counts[id]);
    for (size_t id = 0; id < learned.size(); ++id) pieces.add(learned.words[id], 0);
    return {std::move(pieces), rules};
}

std::string PieceTokenizer::normalised(std::string_view text) const {
    return rules_.isWordPiece() ? normalisedText(text, rules_.words) : stages_->normaliser.apply(text);
}

void PieceTokenizer::eachWord(std::string_view typed, const VisitWord& visit) const {
    const std::string text = wholeQString(typed).toStdString();
    stages_->asWritten.split(text, [&](std::string_view part, std::optional<WordId> added) {
        if (added) return visit(part, 0, added);
        eachPlainWord(normalised(part), part.data() == text.data() ? Place::Start : Place::AfterAddedToken, visit);
    });
}

void PieceTokenizer::eachPlainWord(std::string_view text, Place place, const VisitWord& visit) const {
    stages_->normalised.split(text, [&](std::string_view part, std::optional<WordId> added) {
        const ptrdiff_t begin = part.data() - text.data();
        if (added) return visit(part, begin, added);
        if (rules_.isWordPiece()) {
            for (const std::string_view word : plainWordsAsWritten(part, rules_.words))
                visit(word, word.data() - text.data(), std::nullopt);
            return;
        }
        const std::string prefix =
            rules_.bytes && rules_.prefixSpace && place != Place::Within && part[0] != ' ' ? " " : "";
        const auto visitWord = [&](std::string_view word, ptrdiff_t offset) {
            const auto visitPart = [&](std::string_view each) {
                visit(each, begin - std::ssize(prefix) + offset + (each.data() - word.data()), std::nullopt);
            };
            stages_->splitsAtSpaces ? splitBeforeSpaces(word, true, visitPart) : visitPart(word);
        };
        stages_->preTokenizer.split(prefix + std::string(part), place == Place::Start && begin == 0, visitWord);
    });
}

void PieceTokenizer::splitWord(std::string_view word, std::optional<WordId> added, const Visit& visit) const {
    if (added) return visit(*added, false, word);
    if (rules_.bytes) return splitBytes(word, visit);
    if (rules_.sentencePiece) return splitCharacters(word, visit);
    const std::vector<WordId> pieces = longestPieces(word, pieces_.words);
    for (size_t i = 0; i < pieces.size(); ++i) visit(pieces[i], i > 0, word);
    if (const auto unknown = idOf(rules_.unknown); unknown && pieces.empty()) visit(*unknown, false, word);
}

void PieceTokenizer::splitBytes(std::string_view word, const Visit& visit) const {
    const auto find = [this](std::string_view bytes) { return pieces_.words.find(pieceName(bytes)); };
    if (const auto whole = rules_.ignoreMerges ? find(word) : std::nullopt) return visit(*whole, false, word);
    const auto unknown = idOf(rules_.unknown);
    // Without an unknown token, a byte that the vocabulary lacks is dropped, and its neighbours may then merge.
    std::string kept(word);
    if (!unknown) std::erase_if(kept, [&](const char& byte) { return !find({&byte, 1}); });
    for (const std::string_view bytes : pairs_.split(kept)) {
        const auto piece = find(bytes);
        if (const auto known = piece ? piece : unknown) visit(*known, bytes.data() != kept.data(), word);
    }
}

void PieceTokenizer::splitCharacters(std::string_view word, const Visit& visit) const {
    const std::string marked = withSpaceMarks(word);
    if (const auto whole = rules_.ignoreMerges ? idOf(marked) : std::nullopt) return visit(*whole, false, word);
    std::string_view previous;
    bool afterUnknown = false;
    for (const std::string_view name : rules_.scores.empty()
                                           ? pairs_.split(marked, nullptr, BytePairs::Alphabet::Characters)
                                           : stages_->unigram.split(marked, pieces_.words)) {
        const std::string_view part = firstCharacters(word, characterCount(name));
        word.remove_prefix(part.size());
        // SentencePiece leaves punctuation attached to a word, so the words that users see are found here.
        const bool continues = previous == spaceName || joinsIntoWord(previous, name);
        previous = name;
        std::vector<std::optional<WordId>> found{pieces_.words.find(name)};
        if (!found[0] && rules_.byteFallback) {
            found.clear();
            for (const char byte : name) found.push_back(idOf(fmt::format("<0x{:02X}>", static_cast<uint8_t>(byte))));
        }
        const bool known = std::ranges::count(found, std::optional<WordId>()) == 0;
        if (!known) found.assign(afterUnknown && rules_.fuseUnknown ? 0 : 1, idOf(rules_.unknown));
        afterUnknown = !known;
        for (size_t i = 0; i < found.size(); ++i) {
            if (const std::optional<WordId> id = found[i]) visit(*id, continues || i > 0, part);
        }
    }
}

std::vector<WordId> PieceTokenizer::ids(std::string_view text) const {
    std::vector<WordId> result;
    const Visit keep = [&](WordId piece, bool, std::string_view) { result.push_back(piece); };
    eachWord(text,
             [&](std::string_view word, ptrdiff_t, std::optional<WordId> added) { splitWord(word, added, keep); });
    return result;
}

std::vector<PieceTokenizer::Word> PieceTokenizer::words(std::string_view text) const {
    std::vector<Word> result;
    eachWord(text, [&](std::string_view word, ptrdiff_t, std::optional<WordId> whole) {
        std::string own = rules_.sentencePiece ? withSpaceMarks(word) : std::string(word);
        if (!whole && rules_.ignoreMerges) whole = idOf(rules_.bytes ? pieceName(own) : own);
        result.push_back({std::move(own), whole});
    });
    return result;
}

std::optional<WordId> PieceTokenizer::wholeWord(std::string_view word) const {
    std::vector<WordId> pieces = ids(fmt::format(" {}", word));
    // Llama 2's normaliser adds a space even to a text that begins with one.
    if (rules_.sentencePiece && pieces.size() > 1) {
        const std::vector<WordId> bare = ids(word);
        if (bare.size() == 1 && pieces_.words[bare[0]].starts_with(spaceName)) pieces = bare;
    }
    return pieces.size() == 1 && pieces[0] != idOf(rules_.unknown) ? std::optional(pieces[0]) : std::nullopt;
}

std::string PieceTokenizer::spelling(WordId piece) const {
    if (const auto own = stages_->added.find(piece); own != stages_->added.end()) return own->second.text;
    return rules_.isWordPiece() ? std::string(pieces_.words[piece]) : pieceBytes(pieces_.words[piece]);
}

bool PieceTokenizer::isSpecial(WordId piece) const {
    const std::string_view name = pieces_.words[piece];
    const auto own = stages_->added.find(piece);
    return name == rules_.first || name == rules_.separator ||
           (own != stages_->added.end() && own->second.special && name != rules_.mask && name != rules_.unknown);
}

Encoding::Token PieceTokenizer::token(WordId piece, bool continues) const {
    return {piece, std::string(pieces_.words[piece]),
            spelling(piece).substr(continues && rules_.isWordPiece() ? continuationPrefix.size() : 0), continues,
            isSpecial(piece)};
}

Encoding PieceTokenizer::framed(std::vector<Encoding::Token> text, std::vector<Encoding::Token> second,
                                size_t limit) const {
    const auto first = idOf(rules_.first);
    const auto separator = idOf(rules_.separator);
    const size_t separators = !separator ? 0 : second.empty() ? 1 : rules_.doubleSeparator ? 3 : 2;
    Encoding encoding;
    for (const size_t specialTokens = (first ? 1 : 0) + separators;
         text.size() + second.size() + specialTokens > limit && text.size() + second.size() > 0; ++encoding.cut)
        (text.size() > second.size() ? text : second).pop_back();

    if (first) text.insert(text.begin(), token(*first));
    if (separator) text.insert(text.end(), separators == 3 ? 2 : 1, token(*separator));
    if (separator && separators > 1) second.push_back(token(*separator));
    encoding.tokens = std::move(text);
    for (const Encoding::Token& each : second) encoding.tokens.emplace_back(each).segment = 1;
    return encoding;
}

std::vector<Encoding::Token> PieceTokenizer::tokens(std::string_view text, std::vector<ByteSpan>* spans) const {
    if (spans != nullptr) return tokensWithSpans(text, *spans);
    std::vector<Encoding::Token> result;
    const Visit keep = [&](WordId piece, bool continues, std::string_view) {
        result.push_back(token(piece, continues));
    };
    eachWord(text,
             [&](std::string_view word, ptrdiff_t, std::optional<WordId> added) { splitWord(word, added, keep); });
    return result;
}

std::vector<Encoding::Token> PieceTokenizer::tokensWithSpans(std::string_view text,
                                                             std::vector<ByteSpan>& spans) const {
    std::vector<Encoding::Token> result;
    std::vector<std::pair<size_t, size_t>> places;  // The bytes of `text` that each token comes from.
    const auto scan = [&](std::string_view plain, const auto& placeOf) {
        eachPlainWord(plain, Place::Start, [&](std::string_view word, ptrdiff_t begin, std::optional<WordId> added) {
            splitWord(word, added, [&](WordId piece, bool continues, std::string_view part) {
                const ptrdiff_t start = begin + (part.data() - word.data());
                result.push_back(token(piece, continues));
                places.push_back(placeOf(std::max<ptrdiff_t>(start, 0), start + std::ssize(part)));
            });
        });
    };
    if (rules_.isWordPiece()) {
        for (const std::string_view word : plainWordsAsWritten(text, rules_.words)) {
            const size_t begin = word.data() - text.data();
            scan(normalised(word), [&](size_t, size_t) { return std::pair(begin, begin + word.size()); });
        }
    } else {
        std::vector<uint32_t> origins;
        scan(stages_->normaliser.apply(text, &origins), [&](size_t begin, size_t end) {
            // A character that the normaliser made into several belongs to each of them.
            while (end > begin && end + 1 < origins.size() && origins[end] == origins[end - 1]) ++end;
            return std::pair<size_t, size_t>(origins[begin], origins[end]);
        });
    }
    spans.clear();
    for (size_t first = 0, end = 1; first < result.size(); first = end++) {
        while (end < result.size() && result[end].continues) ++end;
        const std::string_view word = text.substr(places[first].first, places[end - 1].second - places[first].first);
        const std::string_view bare = trimmed(word).empty() ? word : trimmed(word);
        const auto begin = static_cast<uint32_t>(bare.data() - text.data());
        spans.resize(end, {begin, begin + static_cast<uint32_t>(bare.size())});
    }
    return result;
}

Encoding PieceTokenizer::read(std::string_view text, std::string_view second, size_t limit) const {
    return framed(tokens(text), tokens(trimmed(second).empty() ? "" : second), limit);
}

TokenizedText PieceTokenizer::number(const TokenizedText& words) const {
    std::vector<std::vector<WordId>> piecesOf(words.types.size());
    const auto unknown = idOf(rules_.unknown);
    for (size_t type = 0; type < piecesOf.size(); ++type) {
        if (unknown && words.types.words[type] == unknownSymbol) {
            piecesOf[type] = {*unknown};
        } else {
            const Visit keep = [&](WordId piece, bool, std::string_view) { piecesOf[type].push_back(piece); };
            eachPlainWord(
                normalised(words.types.words[type]), Place::Within,
                [&](std::string_view word, ptrdiff_t, std::optional<WordId> added) { splitWord(word, added, keep); });
        }
    }
    return words.inPieces(piecesOf);
}

TokenizedText PieceTokenizer::split(const TokenizedText& words) const {
    TokenizedText result = number(words);
    result.numberByCount(pieces_.words);
    return result;
}

uint64_t PieceTokenizer::fingerprint() const {
    uint64_t total = 0;
    for (size_t id = 0; id < pieces_.size(); ++id) total += stableHash(pieces_.words[id]);
    return total;
}

}  // namespace lexiscope

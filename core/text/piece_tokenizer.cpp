#include "core/text/piece_tokenizer.h"

#include "core/base/random.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

size_t spaceAtStart(std::string_view text) {
    const QString start = wholeQString(text.substr(0, 1024));
    const auto word = std::ranges::find_if_not(start, [](QChar each) { return each.isSpace(); });
    return start.first(word - start.begin()).toUtf8().size();
}

std::string withoutSpaceAtEnd(std::string_view text) {
    QString rest = wholeQString(text);
    while (!rest.isEmpty() && rest.back().isSpace()) rest.chop(1);
    return rest.toStdString();
}

}  // namespace

PieceTokenizer::PieceTokenizer(Vocabulary pieces, PieceRules rules, BytePairs pairs)
    : pieces_(std::move(pieces)), rules_(std::move(rules)), pairs_(std::move(pairs)) {
    std::erase_if(rules_.added, [this](const PieceRules::Added& added) { return !idOf(added.text); });
    std::ranges::stable_sort(rules_.added, std::greater(), [](const auto& added) { return added.text.size(); });
    for (PieceRules::Added added : rules_.added) {
        const WordId id = *idOf(added.text);
        const bool changes = added.normalised && !rules_.bytes;
        if (changes) added.text = normalisedText(added.text, rules_.words);
        if (!added.text.empty()) (changes ? normalised_ : asWritten_).emplace_back(added, id);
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

std::string PieceTokenizer::prefixed(std::string_view text) const {
    return (rules_.bytes && rules_.prefixSpace && !text.empty() && text[0] != ' ' ? " " : "") + std::string(text);
}

void PieceTokenizer::scanPlain(std::string_view text, const Visit& visit) const {
    if (rules_.bytes) {
        return splitBeforeMerging(text, [&](std::string_view word) {
            for (const std::string_view bytes : pairs_.split(word)) {
                const auto piece = pieces_.words.find(pieceName(bytes));
                if (const auto known = piece ? piece : idOf(rules_.unknown)) visit(*known, bytes.data() != word.data());
            }
        });
    }
    const auto scanWords = [&](std::string_view part) {
        for (const std::string& word : plainWords(part, rules_.words)) {
            const std::vector<WordId> pieces = longestPieces(word, pieces_.words);
            for (size_t i = 0; i < pieces.size(); ++i) visit(pieces[i], i > 0);
            if (const auto unknown = idOf(rules_.unknown); unknown && pieces.empty()) visit(*unknown, false);
        }
    };
    normalised_.empty() ? scanWords(text)
                        : scanAdded(normalisedText(text, rules_.words), normalised_, visit, scanWords);
}

void PieceTokenizer::scanAdded(std::string_view text, const AddedTokens& added, const Visit& visit,
                               const std::function<void(std::string_view)>& between) const {
    size_t begin = 0;
    for (size_t offset = 0; offset < text.size();) {
        const auto found = std::ranges::find_if(
            added, [&](const auto& each) { return text.substr(offset).starts_with(each.first.text); });
        if (found == added.end()) {
            ++offset;
            continue;
        }
        const auto& [token, id] = *found;
        const std::string_view before = text.substr(begin, offset - begin);
        between(token.takesSpaceBefore ? withoutSpaceAtEnd(before) : std::string(before));
        visit(id, false);
        offset += token.text.size();
        begin = offset += token.takesSpaceAfter ? spaceAtStart(text.substr(offset)) : 0;
    }
    between(text.substr(begin));
}

void PieceTokenizer::scan(std::string_view typed, const Visit& visit) const {
    scanAdded(wholeQString(typed).toStdString(), asWritten_, visit,
              [&](std::string_view part) { scanPlain(prefixed(part), visit); });
}

std::vector<WordId> PieceTokenizer::ids(std::string_view text) const {
    std::vector<WordId> result;
    scan(text, [&](WordId piece, bool) { result.push_back(piece); });
    return result;
}

std::optional<WordId> PieceTokenizer::wholeWord(std::string_view word) const {
    const std::vector<WordId> pieces = ids(fmt::format(" {}", word));
    return pieces.size() == 1 && pieces[0] != idOf(rules_.unknown) ? std::optional(pieces[0]) : std::nullopt;
}

Encoding::Token PieceTokenizer::token(WordId piece, bool continues) const {
    const std::string name(pieces_.words[piece]);
    const auto own = std::ranges::find(rules_.added, name, &PieceRules::Added::text);
    const bool added = own != rules_.added.end();
    const bool frames = name == rules_.first || name == rules_.separator;
    return {piece, name,
            rules_.bytes && !added       ? pieceBytes(name)
            : continues && !rules_.bytes ? name.substr(continuationPrefix.size())
                                         : name,
            continues, frames || (added && own->special && name != rules_.mask && name != rules_.unknown)};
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
    std::vector<Encoding::Token> result;
    const auto keep = [&](WordId piece, bool continues) { result.push_back(token(piece, continues)); };
    const std::string spaced = prefixed(text);
    const size_t prefix = spaced.size() - text.size();
    const auto scanWord = [&](std::string_view word) {
        scanPlain(word, keep);
        const std::string_view bare = trimmed(word).empty() ? word : trimmed(word);
        const auto begin = static_cast<uint32_t>(std::max<size_t>(bare.data() - spaced.data(), prefix) - prefix);
        spans->resize(result.size(), {begin, begin + static_cast<uint32_t>(bare.size())});
    };
    if (spans == nullptr) {
        scan(text, keep);
    } else if (rules_.bytes) {
        splitBeforeMerging(spaced, scanWord);
    } else {
        std::ranges::for_each(plainWordsAsWritten(spaced, rules_.words), scanWord);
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
            scanPlain(words.types.words[type], [&](WordId piece, bool) { piecesOf[type].push_back(piece); });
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

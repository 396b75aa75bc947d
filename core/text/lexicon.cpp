#include "core/text/lexicon.h"

#include <algorithm>

#include "core/base/random.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

bool isBosOrEos(std::string_view token) {
    return token == startSymbol || token == endSymbol;
}

}  // namespace

Declaration languageModelDeclaration() {
    Declaration text = withDefaults(pieceDeclaration(), {{"punctuation", true}});
    std::ranges::find(text, "punctuation", &Setting::name)->help = "Keep tokens with no letter, digit or emoji.";
    const Declaration own{
        Setting{"min-count", "Minimum count", 2,
                "Rarer words become <unk>. If the text has <unk> already, the default is 1."}
            .atLeast(1),
        Setting{"holdout", "Hold out", 0.1,
                "The final fraction of the text that is the validation set, unless a validation text is given."}
            .atMost(0.9),
        Setting{"marks", "BOS and EOS", "both", "Whether sentences get <s> and </s>, only </s>, or neither."}
            .oneOf({"both", "end", "none"})
            .asAdvanced(),
        Setting{"vocabulary", "Vocabulary", "open",
                "An open vocabulary has <unk>. In a closed one, a new word has probability zero."}
            .oneOf({"open", "closed"})
            .asAdvanced(),
        Setting{"max-vocab", "Maximum vocabulary", 0, "Keep only this many of the most frequent words; 0 keeps all."}
            .asAdvanced(),
    };
    return own + text;
}

Json languageModelDefaults(const TokenizedText& text) {
    return text.types.words.find(unknownSymbol) ? Json{{"min-count", 1}} : Json::object();
}

std::span<const WordId> LmText::sentenceBefore(size_t position) const {
    const auto next = std::ranges::upper_bound(sentenceEnds, position);
    const size_t begin = next == sentenceEnds.begin() ? 0 : *(next - 1);
    return std::span(tokens).subspan(begin, position - begin);
}

Lexicon::Lexicon(Vocabulary symbols, const TextSettings& text, bool bos, BytePairs pairs)
    : symbols_(std::move(symbols)),
      pairs_(std::move(pairs)),
      text_(text),
      hasBos_(bos),
      unknown_(symbols_.words.find(unknownSymbol)),
      end_(symbols_.words.find(endSymbol)) {
    if (text.tokenizer != TextSettings::Tokenizer::WordPiece) return;
    pieces_ = std::make_shared<PieceTokenizer>(
        symbols_, PieceRules{.words = {text.foldCase, text.stripAccents}, .unknown = std::string(unknownSymbol)});
}

Lexicon::Lexicon(PieceTokenizer importedTokenizer)
    : symbols_(importedTokenizer.vocabulary()),
      pairs_(importedTokenizer.pairs()),
      text_(TextSettings::from({{"tokenizer", importedTokenizer.rules().isWordPiece() ? "wordpiece" : "bpe"}})),
      hasBos_(false),
      pieces_(std::make_shared<PieceTokenizer>(std::move(importedTokenizer))),
      imported_(true) {}

std::optional<WordId> Lexicon::opening() const {
    return imported_ ? pieces_->idOf(readsNoBos() ? pieces_->rules().opening : pieces_->rules().first) : end_;
}

Lexicon Lexicon::restore(Vocabulary symbols, const Settings& settings, WordList merges) {
    return {std::move(symbols), TextSettings(settings), settings.text("marks") == "both", BytePairs(std::move(merges))};
}

Lexicon Lexicon::build(const TokenizedText& train, const Settings& settings) {
    const size_t limit = settings.count("max-vocab");
    const uint64_t minCount = settings.count("min-count");
    Vocabulary symbols;
    const auto finish = [&](WordList merges) {
        if (settings.text("marks") != "none") symbols.add(endSymbol, train.sentenceEnds.size());
        return restore(std::move(symbols), settings, std::move(merges));
    };
    if (settings.text("tokenizer") == "bpe") {
        const BytePairs pairs = BytePairs::learn(train.types, settings.count("merges"));
        symbols = pairs.split(train).types;
        for (const std::string& piece : pairs.pieceNames()) symbols.add(piece, 0);
        return finish(pairs.merges());
    }
    if (settings.text("tokenizer") == "wordpiece") {
        const PieceTokenizer learned = PieceTokenizer::learn(train, settings);
        const Vocabulary& pieces = learned.vocabulary();
        for (size_t id = learned.rules().added.size(); id < pieces.size(); ++id)
            symbols.add(pieces.words[id], pieces.counts[id]);
        symbols.add(unknownSymbol, pieces.counts[learned.idOf(learned.rules().unknown).value_or(0)]);
        return finish({});
    }
    uint64_t dropped = 0;
    for (size_t type = 0; type < train.types.size(); ++type) {
        if (isBosOrEos(train.types.words[type])) continue;
        if (train.types.counts[type] >= minCount && (limit == 0 || symbols.size() < limit)) {
            symbols.add(train.types.words[type], train.types.counts[type]);
        } else {
            dropped += train.types.counts[type];
        }
    }
    if (symbols.size() == 0)
        throw Error("No word reaches the minimum count of {}. Lower it, as with --min-count 1, or add text.", minCount);
    if (settings.text("vocabulary") == "open") {
        symbols.add(unknownSymbol, dropped);
    } else if (dropped > 0) {
        throw Error(
            "A closed vocabulary has no <unk> for the {} that it would leave out. Use --min-count 1 and --max-vocab 0.",
            countOf(dropped, "token"));
    }
    return finish({});
}

std::string_view Lexicon::name(WordId token) const {
    return token < size() ? symbols_.words[token] : token == start() ? startSymbol : unknownSymbol;
}

TokenizedText Lexicon::inSymbols(const TokenizedText& text) const {
    return pieces_ ? pieces_->split(text) : bytePairs() != nullptr ? pairs_.split(text) : text;
}

LmText Lexicon::encode(const TokenizedText& text) const {
    return pieces_ || bytePairs() != nullptr ? number(inSymbols(text)) : number(text);
}

LmText Lexicon::encodeCorpus(std::string_view text, const Progress& progress) const {
    return imported_ ? encode(text, true) : encode(tokenize(text, text_, Spans::Drop, progress));
}

LmText Lexicon::number(const TokenizedText& text) const {
    std::vector<WordId> numbers;
    for (size_t type = 0; type < text.types.size(); ++type) {
        const std::string_view word = text.types.words[type];
        numbers.push_back(isBosOrEos(word) ? start() : symbols_.words.find(word).value_or(outside()));
    }
    LmText result;
    result.tokens.reserve(text.tokens.size() + text.sentenceEnds.size());
    size_t position = 0;
    for (const size_t sentenceEnd : text.sentenceEnds) {
        const size_t before = result.tokens.size();
        for (; position < sentenceEnd; ++position) {
            const WordId token = numbers[text.tokens[position]];
            if (token == outside()) result.unknownAt.push_back(result.tokens.size());
            if (token != start()) result.tokens.push_back(token == outside() ? unknown_.value_or(token) : token);
        }
        if (result.tokens.size() == before) continue;
        if (end_) result.tokens.push_back(*end_);
        result.sentenceEnds.push_back(result.tokens.size());
    }
    return result;
}

LmText Lexicon::encode(std::string_view text, bool open, std::vector<std::string>* written) const {
    if (imported_) {
        const std::vector<WordId> ids = pieces_->ids(text);
        LmText result{{ids.begin(), ids.end()}};
        for (size_t i = 0; written != nullptr && i < result.tokens.size(); ++i)
            written->emplace_back(name(result.tokens[i]));
        return result;
    }
    const TokenizedText tokenized = inSymbols(tokenize(qString(text).toStdString(), text_));
    LmText result = number(tokenized);
    if (open && !result.sentenceEnds.empty()) {
        result.sentenceEnds.pop_back();
        if (end_) result.tokens.pop_back();
    }
    for (size_t i = 0, position = 0; written != nullptr && i < result.tokens.size(); ++i) {
        while (position < tokenized.tokens.size() && isBosOrEos(tokenized.types.words[tokenized.tokens[position]]))
            ++position;
        written->emplace_back(result.tokens[i] == end_ ? endSymbol
                                                       : tokenized.types.words[tokenized.tokens[position++]]);
    }
    return result;
}

Encoding Lexicon::read(std::string_view first, std::string_view second, size_t limit) const {
    const std::string text = trimmed(second).empty() ? std::string(first) : fmt::format("{} {}", first, second);
    if (imported_) return pieces_->read(text, {}, limit);
    const auto inWord = [](char byte) { return std::isalnum(static_cast<uint8_t>(byte)) != 0 || (byte & 0x80) != 0; };
    Encoding encoding{{{end_.value_or(start()), std::string(name(end_.value_or(start()))), {}, false, true}}};
    for (const WordId token : encode(text, true).tokens) {
        const Encoding::Token& before = encoding.tokens.back();
        const std::string spelt = spelling(token);
        const bool joins = text_.keepsSpaces() && !before.special && inWord(spelt.front()) &&
                           (before.spelling == " " || inWord(before.spelling.back()));
        encoding.tokens.push_back(
            {token, std::string(name(token)), spelt, joins || continuesWord(token), token == end_});
    }
    encoding.cutTo(limit);
    return encoding;
}

bool Lexicon::continuesWord(WordId token) const {
    return text_.tokenizer == TextSettings::Tokenizer::WordPiece && name(token).starts_with(continuationPrefix);
}

std::string Lexicon::spelling(WordId token) const {
    if (continuesWord(token)) return std::string(name(token).substr(continuationPrefix.size()));
    if (imported_ && token < size()) return pieces_->spelling(token);
    return token == end_ ? "\n" : bytePairs() != nullptr ? pieceBytes(name(token)) : std::string(name(token));
}

size_t Lexicon::bytesOf(const LmText& text) const {
    const bool keepsLines = end_ || imported_;
    if (!text_.keepsSpaces() || text_.foldCase || !text_.keepPunctuation || !keepsLines || !text.unknownAt.empty())
        return 0;
    size_t bytes = 0;
    for (const WordId token : text.tokens) bytes += spelling(token).size();
    return bytes;
}

bool closesPhrase(std::string_view token) {
    return token.size() == 1 && token.find_first_of(".,;:!?)") == 0;
}

std::string_view Lexicon::separatorBefore(WordId token) const {
    if (text_.keepsSpaces() || continuesWord(token)) return "";
    return text_.tokenizer != TextSettings::Tokenizer::Whitespace && closesPhrase(name(token)) ? "" : " ";
}

uint64_t Lexicon::fingerprint() const {
    // A sum, so that the order of the symbols does not matter.
    uint64_t total = stableHash(fmt::format("{} {} {} {}", static_cast<int>(text_.tokenizer), text_.foldCase,
                                            text_.keepPunctuation, text_.linesAreSentences)) +
                     (text_.tidy ? 1 : 0);
    for (size_t id = 0; id < size(); ++id) total += stableHash(symbols_.words[id]);
    return total;
}

std::string Lexicon::describe() const {
    std::vector<std::string> extra;
    if (unknown_) extra.emplace_back(unknownSymbol);
    if (end_) extra.emplace_back(endSymbol);
    return countOf(size(), "symbol") +
           (extra.empty() ? (bytePairs() != nullptr ? ", all of them subword tokens" : ", all of them words")
                          : ", counting " + join(extra, " and "));
}

}  // namespace lexiscope

#include "core/text/tokenizer.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/base/strings.h"
#include "core/text/byte_pairs.h"
#include "core/text/sentences.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

void close(MappedVector<uint32_t>& ends, size_t end) {
    if (end > (ends.empty() ? 0 : ends.back())) ends.push_back(static_cast<uint32_t>(end));
}

/// Returns "left-right" in lower case, from the letters before `hyphen` and from `next` on; "" if a side has none.
std::string compoundAt(std::string_view text, size_t hyphen, size_t next) {
    const auto isLetter = [](char byte) { return std::isalpha(static_cast<uint8_t>(byte)) != 0 || (byte & 0x80) != 0; };
    size_t begin = hyphen;
    size_t end = next;
    while (begin > 0 && isLetter(text[begin - 1])) --begin;
    while (end < text.size() && isLetter(text[end])) ++end;
    if (begin == hyphen || end == next) return {};
    return qString(fmt::format("{}-{}", text.substr(begin, hyphen - begin), text.substr(next, end - next)))
        .toLower()
        .toStdString();
}

/// Cuts sentences into runs (between spaces, or single characters) and runs into tokens. No word boundary depends on
/// what lies beyond a space, so each distinct run is analysed once and looked up after that.
class Scanner {
public:
    Scanner(std::string_view text, const TextSettings& settings, Spans spans, const Progress& progress)
        : text_(text), settings_(settings), spans_(spans), progress_(progress) {}

    TokenizedText scan() && {
        const size_t tags =
            splitSentences(text_, settings_,
                           {.onSentence = [this](std::string_view sentence) { addSentence(sentence); },
                            .onDocumentEnd = [this] { close(result_.documentEnds, result_.sentenceEnds.size()); }});
        if (tags > 0) {
            result_.warnings.push_back(
                fmt::format("Read {} as boundaries between documents, not as text.", countOf(tags, "<doc> tag line")));
        }
        if (rejoined_ > 0)
            result_.warnings.push_back(
                fmt::format("Joined {} that a hyphen had split over two lines.", countOf(rejoined_, "word")));
        result_.numberByCount(types_);
        return std::move(result_);
    }

private:
    struct Piece {
        WordId type;
        ByteSpan span;  ///< Relative to the run.
    };

    void addSentence(std::string_view sentence) {
        if (settings_.tokenizer == TextSettings::Tokenizer::Bpe) {
            splitBeforeMerging(sentence, [this](std::string_view run) { addRun(run); });
            return close(result_.sentenceEnds, result_.tokens.size());
        }
        const bool characters = settings_.tokenizer == TextSettings::Tokenizer::Chars;
        for (size_t begin = 0, end = 0; begin < sentence.size(); begin = end) {
            end = begin + 1;
            if (characters) {
                while (end < sentence.size() && continuesCharacter(sentence[end])) ++end;
            } else {
                if (isAsciiSpace(sentence[begin])) continue;
                while (end < sentence.size() && !isAsciiSpace(sentence[end])) ++end;
                if (const size_t joined = sentence[end - 1] == '-' ? addSplitWord(sentence, begin, end) : 0;
                    joined > 0) {
                    end = joined;
                    continue;
                }
            }
            addRun(sentence.substr(begin, end - begin));
        }
        close(result_.sentenceEnds, result_.tokens.size());
    }

    /// If the run in [begin, end) is the first part of a word that goes on in the next line, adds the whole and returns
    /// its end. Otherwise returns 0.
    size_t addSplitWord(std::string_view sentence, size_t begin, size_t end) {
        const size_t next = std::min(sentence.find_first_not_of(" \t\n", end), sentence.size());
        if (!settings_.tidy || settings_.tokenizer != TextSettings::Tokenizer::Words ||
            sentence.substr(end, next - end).find('\n') == std::string_view::npos)
            return 0;
        const std::string compound = compoundAt(sentence, end - 1, next);
        if (compound.empty() || !qString(sentence.substr(next, 4)).front().isLower() || isCompound(compound)) return 0;
        const size_t stop = std::min(sentence.find_first_of(" \t\n", next), sentence.size());
        const size_t kept = end - 1 - begin;
        analyse(std::string(sentence.substr(begin, kept)).append(sentence.substr(next, stop - next)));
        for (Piece& piece : std::span(pieces_).subspan(pieceStarts_.back())) {
            for (uint32_t* bound : {&piece.span.begin, &piece.span.end}) *bound += *bound > kept ? next - end + 1 : 0;
        }
        append(pieceStarts_.back(), pieces_.size(), sentence.data() + begin - text_.data());
        pieces_.resize(pieceStarts_.back());
        ++rejoined_;
        return stop;
    }

    /// Whether the hyphenated word also occurs within a line of the text, as "well-known" might.
    bool isCompound(const std::string& word) {
        if (!compounds_) {
            compounds_.emplace();
            for (size_t hyphen = text_.find('-'); hyphen != std::string_view::npos;
                 hyphen = text_.find('-', hyphen + 1))
                compounds_->add(compoundAt(text_, hyphen, hyphen + 1));
        }
        return compounds_->find(word).has_value();
    }

    void addRun(std::string_view run) {
        const auto offset = static_cast<uint32_t>(run.data() - text_.data());
        if (offset >= nextReport_) {
            progress_.step("Tokenising", static_cast<double>(offset) / static_cast<double>(text_.size()));
            nextReport_ = size_t{offset} + (1U << 20);
        }
        // Unspaced scripts give long runs that never come again.
        constexpr size_t longestRemembered = 48;
        if (run.size() > longestRemembered) {
            analyse(run);
            append(pieceStarts_.back(), pieces_.size(), offset);
            pieces_.resize(pieceStarts_.back());
            return;
        }
        const WordId id = runs_.add(run);
        if (id + 1 == pieceStarts_.size()) {
            analyse(run);
            pieceStarts_.push_back(static_cast<uint32_t>(pieces_.size()));
        }
        append(pieceStarts_[id], pieceStarts_[id + 1], offset);
    }

    void append(size_t firstPiece, size_t endPiece, uint32_t offset) {
        for (size_t i = firstPiece; i < endPiece; ++i) {
            const Piece& piece = pieces_[i];
            result_.tokens.push_back(piece.type);
            if (spans_ == Spans::Keep) result_.spans.push_back({offset + piece.span.begin, offset + piece.span.end});
        }
    }

    void analyse(std::string_view run) {
        const auto keep = [&](std::string_view token) {
            if (!settings_.keepPunctuation && !hasWordCharacter(token)) return;
            const auto begin = static_cast<uint32_t>(token.data() - run.data());
            pieces_.push_back(
                {types_.add(settings_.normalise(token)), {begin, begin + static_cast<uint32_t>(token.size())}});
        };
        if (settings_.tokenizer != TextSettings::Tokenizer::Words) return keep(run);
        for (std::string_view rest = run; !rest.empty();) {
            size_t length = rest.size();
            bool isSymbol = false;
            for (const std::string_view symbol : {unknownSymbol, startSymbol, endSymbol}) {
                if (isSymbol) break;
                const size_t offset = rest.substr(0, length + symbol.size()).find(symbol);
                isSymbol = offset == 0;
                length = isSymbol ? symbol.size() : std::min(length, offset);
            }
            const std::string_view part = rest.substr(0, length);
            rest.remove_prefix(part.size());
            if (isSymbol) {
                keep(part);
                continue;
            }
            breaks_.split(part, [&](std::string_view token) {
                // Underscores around a word mark italics. Unicode counts them as part of it.
                const size_t first = token.find_first_not_of('_');
                const size_t end = token.find_last_not_of('_') + 1;
                if (!settings_.tidy || end == 0) return hasVisibleCharacter(token) ? keep(token) : void();
                for (const std::string_view each :
                     {token.substr(0, first), token.substr(first, end - first), token.substr(end)}) {
                    if (hasVisibleCharacter(each)) keep(each);
                }
            });
        }
    }

    std::string_view text_;
    const TextSettings& settings_;
    Spans spans_;
    const Progress& progress_;
    size_t nextReport_ = 0;
    size_t rejoined_ = 0;
    std::optional<WordList> compounds_;
    UnicodeBreaks breaks_{UnicodeBreaks::Unit::Word};
    WordList runs_;
    std::vector<uint32_t> pieceStarts_{0};
    std::vector<Piece> pieces_;
    WordList types_;  ///< In order of first occurrence.
    TokenizedText result_;
};

}  // namespace

void TokenizedText::numberByCount(const WordList& words) {
    std::vector<uint64_t> counts(words.size());
    for (const WordId token : tokens) ++counts[token];
    // Only the types that occur are sorted, since one sentence may be numbered by a whole subword vocabulary.
    std::vector<WordId> order;
    for (WordId type = 0; type < counts.size(); ++type) {
        if (counts[type] > 0) order.push_back(type);
    }
    std::ranges::stable_sort(order, std::greater(), [&](WordId type) { return counts[type]; });
    std::vector<WordId> renumbered(words.size());
    for (const WordId type : order) renumbered[type] = types.add(words[type], counts[type]);
    for (WordId& token : tokens) token = renumbered[token];
}

MappedVector<WordId> TokenizedText::numberedBy(const WordList& words) const {
    std::vector<WordId> numbers(types.size());
    for (size_t type = 0; type < types.size(); ++type) {
        numbers[type] = words.find(types.words[type]).value_or(words.size());
    }
    MappedVector<WordId> result = tokens;
    for (WordId& token : result) token = numbers[token];
    return result;
}

TokenizedText TokenizedText::inPieces(const std::vector<std::vector<WordId>>& piecesOf) const {
    TokenizedText result{.warnings = warnings};
    for (size_t sentence = 0, position = 0; const size_t documentEnd : documentEnds) {
        for (; sentence < documentEnd; ++sentence) {
            for (; position < sentenceEnds[sentence]; ++position)
                std::ranges::copy(piecesOf[tokens[position]], std::back_inserter(result.tokens));
            close(result.sentenceEnds, result.tokens.size());
        }
        close(result.documentEnds, result.sentenceEnds.size());
    }
    return result;
}

TokenizedText TokenizedText::slice(size_t begin, size_t end) const {
    TokenizedText part;
    part.tokens.assign(tokens.data() + begin, tokens.data() + end);
    auto document = documentEnds.begin();
    for (size_t sentence = 0; sentence < sentenceEnds.size(); ++sentence) {
        const bool endsDocument = *document == sentence + 1;
        document += endsDocument ? 1 : 0;
        if (sentenceEnds[sentence] <= begin) continue;
        const bool last = sentenceEnds[sentence] >= end;
        part.sentenceEnds.push_back(std::min<size_t>(sentenceEnds[sentence], end) - begin);
        if (endsDocument || last) part.documentEnds.push_back(part.sentenceEnds.size());
        if (last) break;
    }
    part.numberByCount(types.words);
    return part;
}

TokenizedText tokenize(std::string_view text, const TextSettings& settings, Spans spans, const Progress& progress) {
    return Scanner(text, settings, spans, progress).scan();
}

std::vector<std::string> tokensOf(std::string_view text, const TextSettings& settings) {
    const TokenizedText read = tokenize(qString(text).toStdString(), settings);
    std::vector<std::string> tokens(read.tokens.size());
    std::ranges::transform(read.tokens, tokens.begin(), [&](WordId type) { return read.types.words[type]; });
    return tokens;
}

}  // namespace lexiscope

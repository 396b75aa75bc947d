#include "core/text/concordance.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/text/byte_pairs.h"

namespace lexiscope {
namespace {

/// Returns the bytes in [begin, end), with each run of whitespace reduced to one space.
std::string excerpt(std::string_view text, size_t begin, size_t end) {
    std::string line;
    for (const char byte : std::string_view(text).substr(begin, end - begin)) {
        if (!isAsciiSpace(byte) || !line.ends_with(' ')) line += isAsciiSpace(byte) ? ' ' : byte;
    }
    return line;
}

/// Finds the token sequence within sentences. `wanted` must not be empty.
std::vector<Occurrence> occurrencesOf(const TokenizedText& text, std::span<const WordId> wanted) {
    std::vector<Occurrence> hits;
    for (uint32_t begin = 0; const uint32_t end : text.sentenceEnds) {
        for (uint32_t i = begin; i + wanted.size() <= end; ++i) {
            if (text.tokens[i] == wanted[0] && std::equal(wanted.begin(), wanted.end(), text.tokens.begin() + i))
                hits.push_back({begin, i, end, wanted.size()});
        }
        begin = end;
    }
    return hits;
}

Concordance excerptsOf(const IndexedCorpus& corpus, const std::vector<Occurrence>& hits, size_t limit) {
    const TokenizedText& text = corpus.text;
    const std::string_view source = corpus.corpus.text;
    const size_t reach = corpus.settings.tokenizer == TextSettings::Tokenizer::Chars ? 50 : 12;
    Concordance result{hits.size()};
    const size_t shown = std::min(limit, hits.size());
    for (size_t i = 0; i < shown; ++i) {
        const Occurrence& hit = hits[i * hits.size() / shown];
        const size_t last = hit.position + hit.length - 1;
        const size_t from = text.spans[hit.position - std::min<size_t>(reach, hit.position - hit.sentenceBegin)].begin;
        const size_t lastShown = std::min<size_t>(last + reach, hit.sentenceEnd - 1);
        // Include punctuation attached to the last word, which the tokeniser may have dropped.
        const size_t nextToken = lastShown + 1 < text.spans.size() ? text.spans[lastShown + 1].begin : source.size();
        size_t to = text.spans[lastShown].end;
        while (to < nextToken && !isAsciiSpace(source[to])) ++to;
        const ByteSpan match{text.spans[hit.position].begin, text.spans[last].end};
        result.uses.push_back({excerpt(source, from, match.begin), excerpt(source, match.begin, match.end),
                               excerpt(source, match.end, to)});
    }
    return result;
}

}  // namespace

IndexedCorpus::IndexedCorpus(Corpus source, const TextSettings& textSettings, const Progress& progress, Spans spans)
    : corpus(std::move(source)), settings(textSettings), text(tokenize(corpus.text, settings, spans, progress)) {}

Warnings IndexedCorpus::warnings() const {
    Warnings all = corpus.warnings;
    all.insert(all.end(), text.warnings.begin(), text.warnings.end());
    return all;
}

Table IndexedCorpus::counts() const {
    return {{"Tokens", "Types", "Seen once", "Sentences", "Documents"},
            {{Cell::integer(text.tokens.size()), Cell::integer(text.types.size()),
              Cell::integer(std::ranges::count(text.types.counts, 1)), Cell::integer(text.sentenceEnds.size()),
              Cell::integer(text.documentEnds.size())}}};
}

Table IndexedCorpus::frequencies(size_t limit) const {
    Table table{{"Rank", "Word", "Count"}};
    for (size_t id = 0; id < std::min(limit, text.types.size()); ++id) {
        table.rows.push_back(
            {Cell::integer(id + 1), std::string(text.types.words[id]), Cell::integer(text.types.counts[id])});
    }
    return table;
}

std::vector<std::vector<std::string>> IndexedCorpus::preview(size_t maxTokens) const {
    std::vector<std::vector<std::string>> sentences;
    size_t position = 0;
    for (const size_t end : text.sentenceEnds) {
        if (position >= maxTokens) break;
        auto& sentence = sentences.emplace_back();
        for (; position < std::min(end, maxTokens); ++position)
            sentence.emplace_back(text.types.words[text.tokens[position]]);
    }
    return sentences;
}

Table Concordance::table() const {
    Table result{{"Before", "Match", "After"}};
    for (const Use& use : uses) result.rows.push_back({use.left, use.match, use.right});
    return result;
}

Concordance findUses(const IndexedCorpus& corpus, std::string_view phrase, size_t limit) {
    const TokenizedText& text = corpus.text;
    MappedVector<WordId> wanted = tokenize(phrase, corpus.settings).numberedBy(text.types.words);
    // A joined phrase is one type, however its spelling would be split.
    if (const auto whole = text.types.words.find(phrase); whole && wanted.size() > 1) wanted = {*whole};
    // A byte-pair token's name shows its space as a mark.
    if (corpus.settings.tokenizer == TextSettings::Tokenizer::Bpe && phrase.starts_with(spaceName))
        wanted = {text.types.words.find(pieceBytes(phrase)).value_or(text.types.size())};
    return wanted.empty() ? Concordance() : excerptsOf(corpus, occurrencesOf(text, wanted), limit);
}

Concordance findUsesWhere(const IndexedCorpus& corpus, WordId word,
                          const std::function<bool(const Occurrence&)>& wanted, size_t limit) {
    std::vector<Occurrence> hits = occurrencesOf(corpus.text, {&word, 1});
    std::erase_if(hits, std::not_fn(wanted));
    return excerptsOf(corpus, hits, limit);
}

}  // namespace lexiscope

#include "core/text/corpus_steps.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "core/base/random.h"
#include "core/base/strings.h"
#include "core/base/threads.h"
#include "core/text/cooccurrence.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

/// Keeps the first `lengths[s]` tokens of sentence s, and joins a token to the next where `joins(position)` is true.
template <typename Joins>
void rewrite(TokenizedText& text, const std::vector<size_t>& lengths, Joins joins) {
    TokenizedText result{.warnings = text.warnings};
    WordList words = text.types.words;
    for (size_t sentence = 0; const size_t documentEnd : text.documentEnds) {
        const size_t before = result.sentenceEnds.size();
        for (; sentence < documentEnd; ++sentence) {
            const size_t begin = sentence == 0 ? 0 : text.sentenceEnds[sentence - 1];
            for (size_t first = begin, end = begin + lengths[sentence]; first < end;) {
                const size_t last = first + (first + 1 < end && joins(first) ? 1 : 0);
                result.tokens.push_back(last == first ? text.tokens[first]
                                                      : words.add(fmt::format("{}_{}", words[text.tokens[first]],
                                                                              words[text.tokens[last]])));
                if (!text.spans.empty()) result.spans.push_back({text.spans[first].begin, text.spans[last].end});
                first = last + 1;
            }
            if (lengths[sentence] > 0) result.sentenceEnds.push_back(result.tokens.size());
        }
        if (result.sentenceEnds.size() > before) result.documentEnds.push_back(result.sentenceEnds.size());
    }
    result.numberByCount(words);
    text = std::move(result);
}

std::vector<size_t> sentenceLengths(const TokenizedText& text) {
    std::vector<size_t> lengths(text.sentenceEnds.size());
    std::adjacent_difference(text.sentenceEnds.begin(), text.sentenceEnds.end(), lengths.begin());
    return lengths;
}

/// Row w of the result lists the types that form a phrase after w, by the score of Mikolov et al. (2013).
SparseMatrix findPhrases(const TokenizedText& text, double discount, double threshold) {
    const Vocabulary& types = text.types;
    const Cooccurrences pairs(text, types.size(), {.reach = 1, .rightOnly = true});
    const auto fill = [&](size_t first, SparseRow& row) {
        if (static_cast<double>(types.counts[first]) <= discount || !hasWordCharacter(types.words[first])) return;
        SparseRow after;
        pairs.count(first, after);
        for (size_t i = 0; const WordId second : after.columns) {
            const double score = (after.values[i++] - discount) * static_cast<double>(text.tokens.size()) /
                                 static_cast<double>(types.counts[first] * types.counts[second]);
            if (score > threshold && hasWordCharacter(types.words[second])) row.add(second, score);
        }
    };
    return SparseMatrix::build(types.size(), types.size(), fill, {"", availableThreads()}, {});
}

}  // namespace

Declaration corpusStepsDeclaration() {
    return {Setting{"phrases", "Phrase passes", 0,
                    "Each pass joins collocations: one gives maple_leafs, and two toronto_maple_leafs."}
                .atMost(8)
                .asAdvanced(),
            Setting{"phrase-threshold", "Phrase threshold", 100.0,
                    "How many times as often as by chance a pair must occur. Each later pass halves it."}
                .asAdvanced(),
            Setting{"drop-repeats", "Drop repeats", false,
                    "Keep only the first of sentences or lines that have the same tokens."}
                .asAdvanced(),
            Setting{"max-tokens", "Maximum tokens", 0,
                    "Train on a random sample of sentences with this many tokens in all; 0 uses the whole text."}
                .asAdvanced()};
}

CorpusSteps::CorpusSteps(const Json& settings)
    : discount(settings.value("min-count", 5.0)), seed(settings.value("seed", uint64_t{1})) {
    const Settings own(corpusStepsDeclaration(), declaredAmong(corpusStepsDeclaration(), settings));
    dropRepeats = own.flag("drop-repeats");
    maxTokens = own.count("max-tokens");
    phrasePasses = own.count("phrases");
    threshold = own.real("phrase-threshold");
}

std::string CorpusSteps::key() const {
    return fmt::format("{} {} {} {}", dropRepeats, maxTokens, maxTokens > 0 ? seed : 0,
                       phrasePasses > 0 ? fmt::format("{} {} {}", phrasePasses, threshold, discount) : "");
}

void CorpusSteps::apply(TokenizedText& text, const std::vector<TokenizedText*>& others) const {
    std::vector<size_t> lengths = sentenceLengths(text);
    std::unordered_set<std::string_view> seen;
    for (size_t sentence = 0; dropRepeats && sentence < lengths.size(); ++sentence) {
        const auto own = std::span(text.tokens).first(text.sentenceEnds[sentence]).last(lengths[sentence]);
        if (!seen.emplace(reinterpret_cast<const char*>(own.data()), own.size_bytes()).second) lengths[sentence] = 0;
    }
    if (maxTokens > 0) {
        std::vector<size_t> order(lengths.size());
        std::iota(order.begin(), order.end(), 0);
        Random(seed).shuffle(order);
        size_t wanted = maxTokens;
        for (const size_t sentence : order) wanted -= lengths[sentence] = std::min(lengths[sentence], wanted);
        if (wanted > 0)
            text.warnings.push_back(fmt::format("The text has only {}, fewer than the {} of --max-tokens.",
                                                countOf(maxTokens - wanted, "token"), withCommas(maxTokens)));
    }
    if (dropRepeats || maxTokens > 0) rewrite(text, lengths, [](size_t) { return false; });

    for (size_t pass = 0; pass < phrasePasses; ++pass) {
        const SparseMatrix phrases = findPhrases(text, discount, std::ldexp(threshold, -static_cast<int>(pass)));
        if (pass == 0 && phrases.starts.back() == 0)
            text.warnings.push_back("No pair of words is frequent enough to be a phrase. Lower --phrase-threshold.");
        const auto join = [&](TokenizedText& each, const MappedVector<WordId>& numbers) {
            rewrite(each, sentenceLengths(each), [&](size_t position) {
                return numbers[position] < phrases.rows() &&
                       std::ranges::binary_search(phrases.columns(numbers[position]), numbers[position + 1]);
            });
        };
        for (TokenizedText* other : others) join(*other, other->numberedBy(text.types.words));
        join(text, text.tokens);
    }
}

}  // namespace lexiscope

#include "core/queries/knowledge/word_surprisal.h"

#include <numeric>

#include "core/base/strings.h"
#include "core/text/word_alignment.h"

namespace lexiscope {

namespace {

/// Counts each word's tokens for a tokeniser that was made here. Such a tokeniser may drop a heading, or join a word
/// that a hyphen splits across two lines, so each token goes to the word in which it begins.
std::vector<size_t> tokensPerWordBySpans(const Lexicon& lexicon, const std::vector<std::string>& spacedWords) {
    TokenizedText text = tokenize(join(spacedWords, ""), lexicon.textSettings(), Spans::Keep);
    // With every token as a sentence of its own, the encoded sentences show how many subword tokens each became.
    text.sentenceEnds.resize(text.tokens.size());
    std::iota(text.sentenceEnds.begin(), text.sentenceEnds.end(), 1);
    text.documentEnds.assign(1, text.tokens.size());
    const LmText pieces = lexicon.encode(text);
    std::vector<size_t> counts(spacedWords.size());
    size_t word = 0;
    size_t wordEnd = spacedWords.front().size();
    for (size_t token = 0, sentence = 0; token < text.tokens.size() && sentence < pieces.sentenceEnds.size(); ++token) {
        const std::string_view name = text.types.words[text.tokens[token]];
        if ((name == startSymbol || name == endSymbol) && lexicon.encode(name, true).tokens.empty()) continue;
        while (text.spans[token].begin >= wordEnd && word + 1 < counts.size()) wordEnd += spacedWords[++word].size();
        counts[word] += pieces.sentenceBefore(pieces.sentenceEnds[sentence++] - 1).size() + (lexicon.end() ? 0 : 1);
    }
    return counts;
}

}  // namespace

std::vector<WordSurprisal> surprisalOfWords(const CausalLm& model, const std::vector<std::string>& spacedWords,
                                            const Progress& progress) {
    if (!model.isNormalised()) throw Error("This model gives scores, not probabilities, so it has no surprisal.");
    const Lexicon& lexicon = model.lexicon();
    const LmText text = lexicon.encode(join(spacedWords, ""), true);
    const std::vector<size_t> counts = lexicon.importedTokenizer() == nullptr
                                           ? tokensPerWordBySpans(lexicon, spacedWords)
                                           : tokensPerWord(spacedWords, [&](const std::string& some) {
                                                 return lexicon.encode(some, true).tokens.size();
                                             });
    if (std::cmp_not_equal(std::reduce(counts.begin(), counts.end()),
                           std::ranges::count_if(text.tokens, [&](WordId token) { return token != lexicon.end(); })))
        throw Error("This model's tokens cannot be matched with the words of the text.");
    const std::vector<double> probabilities = model.probabilities(text, progress);
    std::vector<WordSurprisal> words;
    for (size_t position = 0; const size_t count : counts) {
        WordSurprisal& word = words.emplace_back(WordSurprisal{
            qString(spacedWords[words.size()]).trimmed().toStdString(), count > 0 ? 0 : NAN, count, false});
        for (size_t left = count; left > 0; ++position) {
            word.bits -= std::log2(probabilities[position]);
            word.unknown = word.unknown || text.tokens[position] == lexicon.unknown() ||
                           text.tokens[position] == lexicon.outside();
            left -= text.tokens[position] == lexicon.end() ? 0 : 1;
        }
    }
    return words;
}

}  // namespace lexiscope

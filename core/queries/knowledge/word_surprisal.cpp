#include "core/queries/knowledge/word_surprisal.h"

#include <numeric>

#include "core/base/strings.h"
#include "core/text/word_alignment.h"

namespace lexiscope {

std::vector<WordSurprisal> surprisalOfWords(const CausalLm& model, const std::vector<std::string>& spacedWords,
                                            const Progress& progress) {
    if (!model.isNormalised()) throw Error("This model gives scores, not probabilities, so it has no surprisal.");
    const Lexicon& lexicon = model.lexicon();
    const auto countIn = [&](const LmText& text) -> size_t {
        return std::ranges::count_if(text.tokens, [&](WordId token) { return token != lexicon.end(); });
    };
    const LmText text = lexicon.encode(join(spacedWords, ""), true);
    const std::vector<size_t> counts =
        tokensPerWord(spacedWords, [&](const std::string& some) { return countIn(lexicon.encode(some, true)); });
    if (std::reduce(counts.begin(), counts.end()) != countIn(text))
        throw Error(
            "This model's tokens cannot be matched with the words of the text, as some token reaches across a space.");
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

#include "core/text/word_alignment.h"

#include <QRegularExpression>

#include "core/base/strings.h"

namespace lexiscope {

std::vector<std::string> wordsWithSpaces(std::string_view text) {
    static const QRegularExpression word(R"(\s*+\S+)", QRegularExpression::UseUnicodePropertiesOption);
    std::vector<std::string> words;
    for (const QRegularExpressionMatch& match : word.globalMatch(qString(text)))
        words.push_back(match.captured().toStdString());
    return words;
}

std::vector<size_t> tokensPerWord(const std::vector<std::string>& spacedWords,
                                  const std::function<size_t(const std::string&)>& countTokens) {
    std::vector<size_t> counts;
    counts.reserve(spacedWords.size());
    // A word is counted after its neighbour, since a tokeniser may treat the start of a text differently.
    for (size_t i = 0; i < spacedWords.size(); ++i) {
        const std::string before = i > 0 ? spacedWords[i - 1] : "";
        const size_t both = countTokens(before + spacedWords[i]);
        counts.push_back(both - std::min(both, countTokens(before)));
    }
    return counts;
}

}  // namespace lexiscope

#include "core/queries/words/word_group.h"

#include <QRegularExpression>

#include <algorithm>

#include "core/base/limits.h"
#include "core/eval/neighbours.h"
#include "core/text/corpus.h"

namespace lexiscope {

WordGroup::WordGroup(const WordVectors& vectors, const std::vector<std::string>& typed) {
    for (const std::string& each : typed) {
        const std::optional<WordId> known = vectors.find(each);
        const std::optional<WordId> word = known ? known : vectors.compose(each);
        if (!word || vectors.isZero(*word)) {
            missing.push_back(inQuotes(each));
        } else if (std::ranges::count(words, *word) == 0) {
            words.push_back(*word);
            names.emplace_back(vectors.word(*word));
        }
    }
}

std::string WordGroup::warning() const {
    return missing.empty() ? "" : fmt::format("Left out for want of a vector: {}.", listSome(missing));
}

std::vector<std::string> readWordList(const Path& path, const std::string& encoding) {
    const Corpus list = readCorpus(path, encoding);
    limits::requireRoomFor(list.text.size(), list.name, limits::listBytes);
    return listedWords(list.text);
}

std::vector<WordId> wordsMeant(const WordVectors& vectors, std::string_view text, size_t least) {
    std::vector<WordId> words;
    const auto add = [&](WordId word) {
        if (std::ranges::count(words, word) == 0) words.push_back(word);
    };
    if (trimmed(text).empty()) {
        add(exampleWord(vectors.vocabulary()));
    } else if (vectors.find(text) || qString(text).contains(QRegularExpression(R"(\s[-−–—+:=]+\s)"))) {
        for (const Term& term : parseWordQuery(vectors, text).terms) add(term.word);
    } else {
        for (const std::string& word : listedWords(text)) add(requireWord(vectors, word));
    }
    if (words.empty()) throw Error("Type a word.");
    std::vector<std::vector<Neighbour>> nearest;
    for (size_t i = 0, given = words.size(); i < given && given < least; ++i) {
        if (!vectors.isZero(words[i])) nearest.push_back(search(vectors, {{{words[i], 1}}, {}}, {least}).best);
    }
    for (size_t rank = 0; rank < least; ++rank) {
        for (const std::vector<Neighbour>& own : nearest) {
            if (words.size() < least && rank < own.size()) add(own[rank].word);
        }
    }
    return words;
}

CosineMatrix::CosineMatrix(const WordVectors& vectors, const WordGroup& group) : names(group.names) {
    if (names.size() < 2) throw Error("Give at least two words that have vectors. {}", group.warning());
    if (names.size() > limit)
        throw Error("These are {}, and at most {} are compared.", countOf(names.size(), "word"), limit);
    Vector mean(vectors.dimension());
    for (const WordId word : group.words) {
        const Vector unit = vectors.unit(word);
        addScaled(mean, 1, unit);
        for (const WordId other : group.words) cosines.push_back(vectors.cosine(unit, other));
    }
    normalise(mean);
    for (const WordId word : group.words) toMean.push_back(vectors.cosine(mean, word));
}

std::optional<size_t> CosineMatrix::oddOneOut() const {
    const auto least = std::ranges::min_element(toMean);
    // A difference that does not show in two decimals is no difference.
    const auto tied = std::ranges::count_if(toMean, [&](float cosine) { return cosine < *least + 0.01F; });
    return names.size() > 2 && tied == 1 ? std::optional<size_t>(least - toMean.begin()) : std::nullopt;
}

std::string CosineMatrix::finding() const {
    const auto odd = oddOneOut();
    if (!odd) return names.size() > 2 ? "No one word fits less than the rest." : "An odd one out needs three words.";
    Vector sorted = toMean;
    std::ranges::sort(sorted);
    return fmt::format("The odd one out is {}: its cosine to the mean is {:.2f}, and the next word's {:.2f}.",
                       inQuotes(names[*odd]), sorted[0], sorted[1]);
}

Table CosineMatrix::table() const {
    Table result{names};
    result.columns.insert(result.columns.begin(), "");
    for (size_t row = 0; row < names.size(); ++row) {
        std::vector<Cell>& cells = result.rows.emplace_back(1, names[row]);
        for (size_t i = 0; i < names.size(); ++i) cells.push_back(Cell::real(cosines[row * names.size() + i], 3));
    }
    return result;
}

}  // namespace lexiscope

#include "core/models/ngram/table_model.h"

#include "core/base/strings.h"
#include "core/base/threads.h"

namespace lexiscope::ngram {

TableModel::TableModel(Lexicon lexicon, const Tensors& weights, size_t order)
    : lexicon_(std::make_shared<Lexicon>(std::move(lexicon))), trie_(weights), order_(order) {
    if (trie_.order() != std::max<size_t>(order, 1) || trie_.size(1) != lexicon_->size() + 1)
        throw Error("The stored n-grams do not match their run.");
}

std::vector<double> TableModel::probabilities(const LmText& text, const Progress& /*progress*/) const {
    std::vector<double> result(text.tokens.size());
    parallelFor(result.size(), 4096, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const WordId word = text.tokens[i];
            result[i] = word < lexicon().size()
                            ? probability(usedHistory(lexicon(), usedOrder_, text.sentenceBefore(i)), word)
                            : 0;
        }
    });
    return result;
}

std::vector<double> TableModel::next(const LmText& text) const {
    const std::vector<WordId> history = usedHistory(lexicon(), usedOrder_, text.sentenceBefore(text.tokens.size()));
    std::vector<double> result(lexicon().size());
    parallelFor(result.size(), 4096, [&](size_t begin, size_t end) {
        for (size_t word = begin; word < end; ++word) result[word] = probability(history, word);
    });
    return result;
}

std::string TableModel::context() const {
    return reach() == 0 ? "nothing" : countOf(reach(), "token");
}

std::shared_ptr<const CausalLm> TableModel::withContext(size_t tokens, size_t /*stride*/) const {
    if (tokens >= reach()) return nullptr;
    const std::shared_ptr<TableModel> narrowed = copy();
    narrowed->usedOrder_ = tokens + 1;
    return narrowed;
}

std::span<const WordId> TableModel::seenAfter(std::span<const WordId> history) const {
    const std::vector<WordId> used = usedHistory(lexicon(), usedOrder_, history);
    const auto node = trie_.find(used);
    return node ? trie_.words(used.size() + 1, trie_.continuations(used.size(), *node)) : std::span<const WordId>();
}

Arpa TableModel::arpaSkeleton() const {
    Arpa arpa{lexicon().vocabulary().words, {}, {}};
    arpa.words.add(startSymbol);
    for (size_t length = 1; length <= trie_.order(); ++length) {
        arpa.sections.push_back(
            {trie_.spellOut(length, length == 1 ? std::vector<WordId>() : arpa.sections.back().words),
             std::vector<float>(trie_.size(length)), std::vector<float>(trie_.size(length))});
    }
    return arpa;
}

}  // namespace lexiscope::ngram

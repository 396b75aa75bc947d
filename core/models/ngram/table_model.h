#pragma once

#include "core/api/causal_lm.h"
#include "core/models/ngram/trie.h"

namespace lexiscope::ngram {

/// The base of counted and imported n-gram models. It holds the trie and scores a text token by token.
class TableModel : public NgramLm {
public:
    const Lexicon& lexicon() const override { return *lexicon_; }
    std::vector<double> probabilities(const LmText& text, const Progress& progress) const override;
    std::vector<double> next(const LmText& text) const override;
    std::string context() const override;
    size_t reach() const override { return std::max<size_t>(usedOrder_, 1) - 1; }
    std::shared_ptr<const CausalLm> withContext(size_t tokens, size_t stride) const override;
    std::span<const WordId> seenAfter(std::span<const WordId> history) const override;

protected:
    using History = std::span<const WordId>;

    TableModel(Lexicon lexicon, const Tensors& weights, size_t order);

    /// Returns P(word | history). `history` is already truncated to the model's order.
    virtual double probability(History history, WordId word) const = 0;
    virtual std::shared_ptr<TableModel> copy() const = 0;

    size_t order() const { return order_; }
    const Trie& trie() const { return trie_; }
    /// Returns an ARPA model that lists this model's n-grams, with all log probabilities and backoff weights at zero.
    Arpa arpaSkeleton() const;

private:
    std::shared_ptr<const Lexicon> lexicon_;
    Trie trie_;
    size_t order_;
    size_t usedOrder_ = order_;
};

}  // namespace lexiscope::ngram

#pragma once

#include "core/models/ngram/table_model.h"

namespace lexiscope::ngram {

/// A backoff model: the probability of the longest listed n-gram, times the backoff weight of each longer history.
class ArpaModel : public TableModel {
public:
    explicit ArpaModel(const Tensors& weights);

    /// Returns the tensors that the constructor reads. Adds <unk>, <s> and </s> if missing, and warns unless it is <s>.
    static Tensors store(Arpa arpa, Warnings& warnings);

    bool isNormalised() const override { return true; }
    Arithmetic explain(std::span<const WordId> history, WordId word) const override;
    std::shared_ptr<const NgramLm> withAlpha(double /*alpha*/) const override { return nullptr; }
    Arpa toArpa() const override;

private:
    double probability(History history, WordId word) const override;
    std::shared_ptr<TableModel> copy() const override { return std::make_shared<ArpaModel>(*this); }
    /// Returns log₁₀ P(word | history). If `steps` is not null, it gains a row for each term of the sum.
    double log10Of(History history, WordId word, Table* steps) const;

    // Both are indexed by n-gram length − 1. A history that the file does not list has a log probability of NaN.
    std::vector<std::span<const float>> log10s_;
    std::vector<std::span<const float>> backOffs_;
};

}  // namespace lexiscope::ngram

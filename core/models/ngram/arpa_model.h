#pragma once

#include "core/models/ngram/table_model.h"

namespace lexiscope::ngram {

/// A back-off model: the longest listed n-gram gives the probability, times the back-off weights of the histories
/// skipped.
class ArpaModel : public TableModel {
public:
    explicit ArpaModel(const Tensors& weights);

    /// The weights that the constructor reads. It adds <unk>, <s> and </s> if they are missing, and says so.
    static Tensors store(Arpa arpa, Warnings& warnings);

    bool isNormalised() const override { return true; }
    Arithmetic explain(std::span<const WordId> history, WordId word) const override;
    std::shared_ptr<const NgramLm> withAlpha(double /*alpha*/) const override { return nullptr; }
    Arpa toArpa() const override;

private:
    double probability(History history, WordId word) const override;
    std::shared_ptr<TableModel> copy() const override { return std::make_shared<ArpaModel>(*this); }
    /// `steps`, if not null, gains a row for each term of the sum.
    double log10Of(History history, WordId word, Table* steps) const;

    // By length, from 1. A history that the file does not list has NaN for its probability.
    std::vector<std::span<const float>> log10s_;
    std::vector<std::span<const float>> backOffs_;
};

}  // namespace lexiscope::ngram

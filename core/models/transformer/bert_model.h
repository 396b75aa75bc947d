#pragma once

#include "core/api/masked_lm.h"
#include "core/models/transformer/bert_network.h"
#include "core/models/transformer/insides.h"
#include "core/models/vectors/dense_vectors.h"

namespace lexiscope::neural {

/// An encoder of BERT's kind, trained here or elsewhere.
class EncoderModel : public TransformerInsides, public DenseVectors {
public:
    /// `weights` has the tokeniser and the table of vectors, and `source` gives the parameters.
    EncoderModel(const BertShape& shape, const Tensors& weights, const nn::Parameters::Source& source);

    Passage read(std::string_view text, std::string_view second, size_t most) const override {
        return tokenizer_.read(text, second, most);
    }
    size_t limit() const override { return std::min(network_.shape.limit, longestPassage); }
    const WordList* symbols() const override { return nullptr; }
    Pooling pooling() const override { return network_.shape.pooling; }
    std::optional<WordId> find(std::string_view word) const override;

    const PieceTokenizer& pieces() const { return tokenizer_; }
    const BertNetwork& network() const { return network_; }

protected:
    const nn::Parameters& parameters() const override { return network_.parameters; }
    const Transformer& transformer() const override { return network_.transformer; }
    nn::Value inputs(nn::Tape& tape, const Passage& passage) const override;
    size_t hide(Passage& passage, size_t place) const override;
    std::vector<double> distribution(const nn::Value& state) const override;
    std::optional<double> follows(const nn::Value& states) const override;

private:
    PieceTokenizer tokenizer_;
    BertNetwork network_;
};

/// One that has its layer for masked tokens.
class BertModel : public EncoderModel, public MaskedLm {
public:
    using EncoderModel::EncoderModel;

    const WordList* symbols() const override { return &vocabulary().words; }
    const PieceTokenizer& tokenizer() const override { return pieces(); }
    size_t limit() const override { return EncoderModel::limit(); }
    std::vector<std::vector<double>> fillAll(const Passage& passage, const std::vector<size_t>& places) const override;
    std::vector<Recovery> recover(const Passage& passage, const Progress& progress) const override;
};

}  // namespace lexiscope::neural

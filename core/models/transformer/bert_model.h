#pragma once

#include "core/api/masked_lm.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/transformer/bert_network.h"
#include "core/models/transformer/transformer_model.h"

namespace lexiscope::neural {

/// A BERT-style encoder, trained here or imported.
class EncoderModel : public TransformerModel, public DenseVectors {
public:
    /// `weights` has the tokeniser and the embedding matrix, and `source` gives the parameters.
    EncoderModel(const BertConfig& config, const Tensors& weights, const nn::Parameters::Source& source);

    Encoding read(std::string_view text, std::string_view second, size_t most) const override {
        return tokenizer_.read(text, second, most);
    }
    size_t limit() const override { return std::min(network_.config.limit, maxSequenceLength); }
    const WordList* symbols() const override { return nullptr; }
    Pooling pooling() const override { return network_.config.pooling; }
    std::optional<WordId> find(std::string_view word) const override;

    Encoding tokensRead(std::string_view text, std::string_view second) const override {
        return read(text, second, limit());
    }
    const WordList* outputs() const override { return symbols(); }
    /// Without a mask, this is the last token of the text.
    size_t readoutPosition(const Encoding& encoding) const override;

    const PieceTokenizer& pieces() const { return tokenizer_; }
    const BertNetwork& network() const { return network_; }

protected:
    const nn::Parameters& parameters() const override { return network_.parameters; }
    const Transformer& transformer() const override { return network_.transformer; }
    nn::Value inputs(nn::Tape& tape, const Encoding& encoding) const override;
    size_t hide(Encoding& encoding, size_t position) const override;
    size_t embeddingWidth() const override { return dimension(); }
    Readout tokenHead(const nn::Value& states) const override {
        return {network_.tokenFeatures(states), network_.tokenClasses(states.tape())};
    }
    size_t describeHead(PassRecorder& pass, size_t states) const override;
    std::optional<double> nextSentenceProbability(const nn::Value& states) const override;

private:
    PieceTokenizer tokenizer_;
    BertNetwork network_;
};

/// An encoder with a masked language modelling head.
class BertModel : public EncoderModel, public MaskedLm {
public:
    using EncoderModel::EncoderModel;

    const WordList* symbols() const override { return &vocabulary().words; }
    const PieceTokenizer& tokenizer() const override { return pieces(); }
    size_t limit() const override { return EncoderModel::limit(); }
    std::vector<std::vector<double>> fillAll(const Encoding& encoding,
                                             const std::vector<size_t>& positions) const override;
    std::vector<MaskedPrediction> predictEachMasked(const Encoding& encoding, const Progress& progress) const override;
};

}  // namespace lexiscope::neural

#pragma once

// Kaiser et al. (2018), "Fast decoding in sequence models using discrete latent variables", at small size.
//
//     z      = norm(encoder(the concatenated embeddings of a few tokens))
//     code   = the nearest entry of the codebook; a straight-through estimator passes its gradient to z
//     tokens = decoder(a code's entry between its two neighbours')
//     next code = GPT(the codes so far)
//
// The paper also conditions on a source sentence; here the codes carry everything. The codebook is low-dimensional and
// normalised (Yu et al. 2022), and is learned by gradient descent, not as a moving average.

#include "core/models/common/output.h"
#include "core/models/transformer/transformer.h"
#include "core/nn/logits.h"

namespace lexiscope::neural {

class LatentNetwork {
public:
    LatentNetwork(const Vocabulary& vocabulary, const Settings& settings);

    /// Returns the encoder's output z, as (groups of tokens, entryWidth).
    nn::Value encoded(nn::Tape& tape, const nn::Indices& tokens) const;
    nn::Value entries(nn::Tape& tape) const { return normalised(tape(codebook)); }
    /// Returns the nearest code for each row. `closeness`, if given, receives the row's dot product with that entry.
    nn::Indices nearest(const nn::Value& points, Vector* closeness = nullptr) const;
    /// Decodes (codes, entryWidth) codebook entries into a hidden state for each token.
    nn::Value decoded(const nn::Value& chosen, size_t sequences) const;

    /// Returns the GPT's hidden state after each code. `nn::noIndex` serves as the BOS code.
    nn::Value priorStates(nn::Tape& tape, const nn::Indices& given, size_t sequences, nn::KvCache* cache) const;
    nn::OutputLayer priorClasses(nn::Tape& tape) const { return {tape(codeVectors_), {}}; }
    bool belongsToPrior(nn::Parameter parameter) const { return parameter.index >= codeVectors_.index; }
    const TransformerConfig& priorConfig() const { return prior_.config(); }

    static constexpr size_t entryWidth = 16;

    size_t group;
    size_t codes;
    nn::Parameters parameters;
    nn::Parameter embedding;
    nn::Parameter codebook;
    std::unique_ptr<Output> output;

private:
    static nn::Value normalised(const nn::Value& x);

    nn::Linear encoderHidden_;
    nn::Linear encoderOutput_;
    nn::Linear decoderInput_;
    nn::Linear decoderHidden_;
    std::vector<nn::Linear> slots_;
    nn::Parameter codeVectors_;
    Transformer prior_;
};

}  // namespace lexiscope::neural

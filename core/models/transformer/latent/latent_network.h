#pragma once

// Kaiser et al. (2018), "Fast decoding in sequence models using discrete latent variables", at small size.
//
//     z      = norm(encoder(the vectors of a few tokens, side by side))
//     code   = the nearest entry of the codebook; its gradient passes straight to z
//     tokens = decoder(a code's entry between its two neighbours')
//     next code = GPT(the codes so far)
//
// The paper translates, and so has a source sentence to lean on. Here codes carry everything. The codebook is narrow
// and normalised (Yu et al. 2022), and is learned by its gradient, not as a moving average.

#include "core/models/common/output.h"
#include "core/models/transformer/transformer.h"
#include "core/nn/logits.h"

namespace lexiscope::neural {

class LatentNetwork {
public:
    LatentNetwork(const Vocabulary& vocabulary, const Settings& settings);

    /// A row for each group of tokens.
    nn::Value encoded(nn::Tape& tape, const nn::Indices& tokens) const;
    nn::Value entries(nn::Tape& tape) const { return normalised(tape(codebook)); }
    /// `closeness`, if given, receives each one's product with its entry.
    nn::Indices nearest(const nn::Value& points, Vector* closeness = nullptr) const;
    /// From a row for each code, a state for each token.
    nn::Value decoded(const nn::Value& chosen, size_t sequences) const;

    /// The GPT's state after each code. `nn::nothing` stands before the first.
    nn::Value priorStates(nn::Tape& tape, const nn::Indices& given, size_t sequences, nn::KvCache* cache) const;
    nn::OutputLayer priorClasses(nn::Tape& tape) const { return {tape(codeVectors_), {}}; }
    bool belongsToPrior(nn::Parameter parameter) const { return parameter.index >= codeVectors_.index; }
    const TransformerConfig& priorShape() const { return prior_.config(); }

    static constexpr size_t entryWidth = 16;

    size_t group;
    size_t codes;
    nn::Parameters parameters;
    nn::Parameter embedding;
    nn::Parameter codebook;
    std::unique_ptr<Output> output;

private:
    static nn::Value normalised(const nn::Value& x);

    nn::Linear gatherTokens_;
    nn::Linear narrow_;
    nn::Linear gatherCodes_;
    nn::Linear think_;
    std::vector<nn::Linear> slots_;
    nn::Parameter codeVectors_;
    Transformer prior_;
};

}  // namespace lexiscope::neural

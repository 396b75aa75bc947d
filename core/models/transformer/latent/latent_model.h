#pragma once

#include "core/api/family.h"
#include "core/api/latent_lm.h"
#include "core/models/transformer/latent/latent_network.h"

namespace lexiscope::neural {

class LatentModel : public LatentLm {
public:
    LatentModel(const Tensors& weights, const Settings& settings);

    const Lexicon& lexicon() const override { return lexicon_; }
    size_t tokensPerCode() const override { return network_.group; }
    size_t codeCount() const override { return network_.codes; }
    Codes encode(std::span<const WordId> tokens) const override;
    std::vector<WordId> decode(const Codes& codes) const override;
    IncrementalDecoder incrementalDecoder() const override;

    /// Returns the mean cross-entropy of the codes, predicted in non-overlapping windows.
    double codeLoss(const Codes& codes) const;

private:
    Lexicon lexicon_;
    LatentNetwork network_;
};

/// Returns the GPT's inputs: the codes shifted right by one within each window of `length`.
nn::Indices shiftedInWindows(const nn::Indices& codes, size_t length);

Family latentGptFamily();

}  // namespace lexiscope::neural

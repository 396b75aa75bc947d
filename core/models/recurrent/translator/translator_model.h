#pragma once

#include "core/api/attention.h"
#include "core/api/translator.h"
#include "core/models/recurrent/translator/beam_search.h"

namespace lexiscope::neural {

/// Returns the token ids of a sentence, followed by </s>.
nn::Indices numbered(const Words& words, const WordList& language);

/// A trained translator. It exposes the encoder's hidden states, and the decoder's cross-attention from the model's own
/// translation to the source text.
class TranslatorModel : public Translator, public Attention {
public:
    TranslatorModel(const Tensors& weights, const Settings& settings);

    const TranslatorNetwork& network() const { return network_; }
    const TextSettings& textSettings() const override { return text_; }
    std::vector<Translation> translate(const Words& texts, size_t beam, const Progress& progress) const override;

    std::vector<LayerShape> layerShapes() const override;
    size_t limit() const override { return longestText + 1; }
    Encoding read(std::string_view text, std::string_view second, size_t most) const override;
    std::vector<Matrix> hiddenStates(std::span<const Encoding> encodings, int threads) const override;

    Shape shape() const override { return {network_.layers(), 1, false}; }
    AttentionTrace attend(const Encoding& encoding, const Heads& ablated) const override;
    Adjustment adjustment(Head /*head*/, size_t /*query*/, size_t /*key*/) const override { return {}; }
    const WordList* symbols() const override { return nullptr; }
    std::array<Distribution, 2> predict(const Encoding& encoding, size_t position, const Heads& ablated) const override;
    std::vector<Distribution> logitLens(const Encoding& encoding, size_t position, const Heads& ablated) const override;

private:
    /// Returns the words of a hypothesis, with each <unk> replaced by the source word that had the most attention.
    Words wordsOf(const Hypothesis& hypothesis, const Encoding& text) const;

    TextSettings text_;
    size_t beam_;
    WordList source_;
    WordList target_;
    TranslatorNetwork network_;
};

}  // namespace lexiscope::neural

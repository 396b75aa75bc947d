#pragma once

#include "core/api/contextual.h"
#include "core/api/two_way_lm.h"
#include "core/models/recurrent/elmo/elmo_network.h"

namespace lexiscope::neural {

/// An ELMo, trained here or elsewhere. It reads a mark on either side of a passage, and shows neither.
class ElmoModel : public Contextual {
public:
    ElmoModel(ElmoNetwork network, const TextSettings& text, const Tensors& weights);

    std::vector<LayerShape> layerShapes() const override;
    size_t limit() const override { return longestRecurrence; }
    Encoding read(std::string_view text, std::string_view second, size_t most) const override;
    std::vector<Matrix> hiddenStates(std::span<const Encoding> encodings, int threads) const override {
        return layersAfter(encodings, threads, nullptr);
    }
    /// With `state`, it carries its states from one call to the next, as the original program does.
    std::vector<Matrix> layersAfter(std::span<const Encoding> encodings, int threads, nn::RecurrentState* state) const;

protected:
    const ElmoNetwork& network() const { return network_; }

private:
    ElmoNetwork network_;
    TextSettings text_;
};

/// The words that an ELMo's softmax chooses among. Its input needs no such list.
Settings lexiconSettings(const Settings& settings);

class TrainedElmo : public ElmoModel, public TwoWayLm {
public:
    TrainedElmo(const Tensors& weights, const Settings& settings);

    const Lexicon& lexicon() const override { return lexicon_; }
    std::array<std::vector<double>, 2> probabilities(const TokenizedText& text,
                                                     const Progress& progress) const override;

private:
    TrainedElmo(const Tensors& weights, const Settings& settings, Lexicon lexicon);

    Lexicon lexicon_;
};

}  // namespace lexiscope::neural

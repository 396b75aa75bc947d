#pragma once

#include "core/api/contextual.h"
#include "core/api/two_way_lm.h"
#include "core/models/common/readout.h"
#include "core/models/recurrent/elmo/elmo_network.h"

namespace lexiscope::neural {

/// A trained or imported ELMo. It adds BOS and EOS tokens around a text, and omits them from its hidden states.
class ElmoModel : public Contextual, public Traceable, public NetworkPredictor {
public:
    ElmoModel(ElmoNetwork network, const TextSettings& text, const Tensors& weights);

    std::vector<LayerShape> layerShapes() const override;
    size_t limit() const override { return longestRecurrence; }
    Encoding read(std::string_view text, std::string_view second, size_t most) const override;
    std::vector<Matrix> hiddenStates(std::span<const Encoding> encodings, int threads) const override {
        return hiddenStatesFrom(encodings, threads, nullptr);
    }
    /// Like hiddenStates(), but a non-null `state` carries the LSTM states between calls, as the original ELMo does.
    std::vector<Matrix> hiddenStatesFrom(std::span<const Encoding> encodings, int threads,
                                         nn::RecurrentState* state) const;

    /// The tokens include BOS and EOS. The forward LSTMs predict the word after the last one.
    Encoding tokensRead(std::string_view text, std::string_view second) const override;
    const WordList* outputs() const override { return nullptr; }
    size_t readoutPosition(const Encoding& encoding) const override { return encoding.size() - 2; }
    ForwardPass trace(const Encoding& encoding, size_t position) const override;

protected:
    const nn::Parameters& parameters() const override { return network_.parameters(); }
    size_t embeddingWidth() const override { return network_.shape().width; }
    Readout readOut(nn::Tape& tape, const Encoding& encoding, size_t position) const override;
    const ElmoNetwork& network() const { return network_; }

private:
    ElmoNetwork network_;
    TextSettings text_;
};

}  // namespace lexiscope::neural

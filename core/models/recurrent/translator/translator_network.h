// An encoder-decoder with attention (Luong et al. 2015), whose encoder is CoVe (McCann et al. 2017).
//
//     encoder:  layer 1 = BiLSTM(embeddings);  layer j = layer j−1 + BiLSTM(layer j−1)
//     decoder:  h = norm(LSTM(x));  context = Σ softmax(h · key / √d) · source state;  x = x + tanh(W · [h; context])
//
// The first decoder layer has no residual connection, and the output weights are tied to the target embeddings. Luong's
// input feeding passes each context vector to the next step; here every layer attends and passes it to the LSTM above,
// so training runs a layer at a time. CoVe starts from frozen GloVe embeddings; this encoder learns its own.
#pragma once

#include "core/base/settings.h"
#include "core/nn/attention.h"
#include "core/nn/logits.h"
#include "core/nn/lstm_layers.h"

namespace lexiscope::neural {

/// A batch of sentences as token ids, each ending in </s>.
struct Sentences {
    // The ids of <unk> and </s> in both languages.
    static constexpr uint32_t unknown = 0;
    static constexpr uint32_t end = 1;

    nn::Indices tokens;
    nn::Sequences sequences;

    void add(std::span<const uint32_t> sentence) {
        tokens.insert(tokens.end(), sentence.begin(), sentence.end());
        sequences.push_back(tokens.size());
    }
};

class TranslatorNetwork {
public:
    /// The encoder's keys and values for each decoder layer.
    using Source = std::vector<nn::EncoderKeyValues>;
    /// Runs a layer's LSTM over the decoder's rows.
    using Recur = std::function<nn::Value(size_t layer, const nn::Lstm&, const nn::Value&)>;

    /// Throws if --dim is odd.
    TranslatorNetwork(const Settings& settings, size_t sourceWords, size_t targetWords);

    size_t width() const { return width_; }
    size_t layers() const { return decoder_.size(); }
    /// Returns the source embeddings and then each encoder layer's output, all (source tokens, width).
    std::vector<nn::Value> encode(nn::Tape& tape, const Sentences& texts) const;
    Source sourceOf(nn::Tape& tape, const Sentences& texts) const;
    /// Returns the decoder's output for each token of `read`. Ablated layers get a context vector of zeros.
    nn::Value decode(const Source& source, const Sentences& read, const Recur& recur,
                     const std::vector<size_t>& ablatedLayers = {}) const;
    /// Returns the state that predicts each token of `translations` under teacher forcing: (target tokens, width).
    nn::Value statesBefore(const Source& source, const Sentences& translations,
                           const std::vector<size_t>& ablatedLayers = {}) const;
    nn::OutputLayer classes(nn::Tape& tape) const { return {tape(targetEmbedding_), tape(bias_)}; }
    nn::Value losses(nn::Tape& tape, const Sentences& texts, const Sentences& translations) const {
        return crossEntropy(statesBefore(sourceOf(tape, texts), translations), classes(tape), translations.tokens);
    }

    nn::Parameters parameters;

private:
    struct DecoderLayer {
        nn::Lstm lstm;
        nn::Norm norm;
        nn::Linear keys;
        nn::Linear combine;
    };

    nn::Value embed(nn::Tape& tape, nn::Parameter embedding, const nn::Indices& tokens) const;

    size_t width_;
    float dropout_;
    nn::Parameter sourceEmbedding_;
    nn::Parameter targetEmbedding_;
    nn::Parameter bias_;
    nn::Norm sourceNorm_;
    nn::Norm outputNorm_;
    std::vector<nn::BiLstm> encoder_;
    std::vector<DecoderLayer> decoder_;
};

}  // namespace lexiscope::neural

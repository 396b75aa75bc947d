#include "core/models/recurrent/translator/translator_network.h"

#include <algorithm>

namespace lexiscope::neural {

TranslatorNetwork::TranslatorNetwork(const Settings& settings, size_t sourceWords, size_t targetWords)
    : width_(settings.count("dim")),
      dropout_(static_cast<float>(settings.real("dropout"))),
      sourceEmbedding_(parameters.declare("source.vectors", sourceWords, width_, {nn::fanInDeviation(4 * width_)})),
      targetEmbedding_(parameters.usedAs(
          nn::Parameters::Use::Both,
          parameters.declare("target.vectors", targetWords, width_, {nn::fanInDeviation(4 * width_)}))),
      bias_(parameters.declare("output.bias", targetWords, 1, {}, nn::Parameters::Decay::Exempt)),
      sourceNorm_(parameters, "source.norm", width_),
      outputNorm_(parameters, "output.norm", width_) {
    if (width_ % 2 != 0) throw Error("The encoder's two directions share --dim, so it must be even, not {}.", width_);
    for (size_t layer = 0; layer < settings.count("layers"); ++layer) {
        encoder_.emplace_back(parameters, fmt::format("encoder.{}", layer), width_, width_ / 2);
        const std::string name = fmt::format("decoder.{}", layer);
        decoder_.push_back({{parameters, name, width_, width_},
                            {parameters, name + ".norm", width_},
                            {parameters, name + ".keys", width_, width_},
                            {parameters, name + ".combine", 2 * width_, width_}});
    }
}

nn::Value TranslatorNetwork::embed(nn::Tape& tape, nn::Parameter embedding, const nn::Indices& tokens) const {
    return 1 / nn::fanInDeviation(width_) * gather(tape(embedding), tokens);
}

std::vector<nn::Value> TranslatorNetwork::encode(nn::Tape& tape, const Sentences& texts) const {
    std::vector<nn::Value> layers{embed(tape, sourceEmbedding_, texts.tokens)};  // (source tokens, width)
    for (const nn::BiLstm& layer : encoder_) {
        const nn::Value states = layer(dropout(layers.back(), dropout_), texts.sequences);
        layers.push_back(layers.size() > 1 ? layers.back() + states : states);
    }
    return layers;
}

TranslatorNetwork::Source TranslatorNetwork::sourceOf(nn::Tape& tape, const Sentences& texts) const {
    const nn::Value states = sourceNorm_(encode(tape, texts).back());
    Source source(decoder_.size());
    for (size_t layer = 0; layer < source.size(); ++layer)
        source[layer] = {decoder_[layer].keys(states), states, texts.sequences};
    return source;
}

nn::Value TranslatorNetwork::decode(const Source& source, const Sentences& read, const Recur& recur,
                                    const std::vector<size_t>& ablatedLayers) const {
    nn::Value x = embed(source.front().keys.tape(), targetEmbedding_, read.tokens);  // (target tokens, width)
    for (size_t layer = 0; layer < decoder_.size(); ++layer) {
        const DecoderLayer& own = decoder_[layer];
        const nn::Value hidden = own.norm(recur(layer, own.lstm, dropout(x, dropout_)));
        nn::Tape& tape = x.tape();
        tape.layer = layer;
        const nn::Value queries = tape.hook("q", hidden);
        const auto& [keys, values, sequences] = source[layer];
        nn::Value context =
            crossAttention(queries, read.sequences, {tape.hook("k", keys), tape.hook("v", values), sequences});
        if (std::ranges::count(ablatedLayers, layer) > 0) context = 0 * context;
        const nn::Value combined =
            activate(nn::Activation::Tanh, own.combine(dropout(concatColumns(hidden, context), dropout_)));
        x = layer > 0 ? x + combined : combined;
    }
    return dropout(outputNorm_(x), dropout_);
}

nn::Value TranslatorNetwork::statesBefore(const Source& source, const Sentences& translations,
                                          const std::vector<size_t>& ablatedLayers) const {
    // Teacher forcing: shift the targets right by one position, so that each sentence's </s> starts the next.
    Sentences read = translations;
    std::ranges::rotate(read.tokens, read.tokens.end() - 1);
    const nn::PackedSequence packing(read.sequences, nn::PackedSequence::Forward);
    return decode(
        source, read, [&](size_t, const nn::Lstm& lstm, const nn::Value& x) { return lstm(x, packing); },
        ablatedLayers);
}

}  // namespace lexiscope::neural

#include "core/models/recurrent/elmo/elmo_model.h"

namespace lexiscope::neural {

ElmoModel::ElmoModel(ElmoNetwork network, const TextSettings& text, const Tensors& weights)
    : network_(std::move(network)), text_(text) {
    network_.parameters().loadForInference(nn::Parameters::sourceOf(weights));
}

std::vector<Contextual::LayerShape> ElmoModel::layerShapes() const {
    const size_t width = 2 * network_.shape().width;
    std::vector<LayerShape> result{{"characters", width, LayerShape::Reach::Token}};
    while (result.size() <= network_.shape().layers)
        result.push_back({fmt::format("LSTM {}", result.size()), width, LayerShape::Reach::Halves});
    return result;
}

Encoding ElmoModel::read(std::string_view text, std::string_view second, size_t most) const {
    Encoding encoding;
    for (const std::string& word : tokensOf(fmt::format("{} {}", text, second), text_))
        encoding.tokens.push_back({Encoding::Token::unlisted, word, word});
    encoding.cutTo(most);
    return encoding;
}

std::vector<Matrix> ElmoModel::hiddenStatesFrom(std::span<const Encoding> encodings, int threads,
                                                nn::RecurrentState* state) const {
    WordBatch batch;
    nn::Indices words;
    for (const Encoding& encoding : encodings) {
        batch.add(WordBatch::bos);
        for (const Encoding::Token& token : encoding.tokens) {
            words.push_back(batch.tokens.size());
            batch.add(token.spelling);
        }
        batch.add(WordBatch::eos);
        batch.endSequence();
    }
    nn::Tape tape(network_.parameters(), threads);
    const auto [forward, backward] = network_.states(tape, batch, state);
    std::vector<Matrix> layers(forward.size());
    for (size_t layer = 0; layer < layers.size(); ++layer)
        layers[layer] = copyOf(gather(concatColumns(forward[layer], backward[layer]), words));
    return layers;
}

}  // namespace lexiscope::neural

#include "core/models/recurrent/elmo/elmo_model.h"

#include "core/api/two_way_lm.h"
#include "core/models/common/pass_recorder.h"

namespace lexiscope::neural {

namespace {

WordBatch batchOfSpellings(const Encoding& encoding) {
    WordBatch batch;
    for (const Encoding::Token& token : encoding.tokens) batch.add(token.spelling);
    batch.endSequence();
    return batch;
}

}  // namespace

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

Encoding ElmoModel::tokensRead(std::string_view text, std::string_view second) const {
    Encoding encoding = read(text, second, limit());
    const auto boundary = [](std::string_view name, std::string_view spelling) {
        return Encoding::Token{Encoding::Token::unlisted, std::string(name), std::string(spelling), false, true};
    };
    encoding.tokens.insert(encoding.tokens.begin(), boundary(startSymbol, WordBatch::bos));
    encoding.tokens.push_back(boundary(endSymbol, WordBatch::eos));
    return encoding;
}

Readout ElmoModel::readOut(nn::Tape& tape, const Encoding& encoding, size_t position) const {
    const nn::Value top = network_.states(tape, batchOfSpellings(encoding)).front().back();  // (T, width)
    return {gather(top, {static_cast<uint32_t>(position)}), network_.output()};
}

ForwardPass ElmoModel::trace(const Encoding& encoding, size_t position) const {
    const ElmoShape& shape = network_.shape();
    nn::Tape tape(parameters(), availableThreads());
    PassRecorder pass(tape, parameters(), encoding, position);
    const std::array stacks = network_.states(tape, batchOfSpellings(encoding));
    pass.begin({"Embedding"});
    const size_t tokens =
        pass.input("embed", "Character CNN", "A convolutional network makes it from the characters of the word alone.");
    std::array tops{tokens, tokens};
    for (size_t direction = 0; direction < tops.size(); ++direction) {
        const std::string name = TwoWayLm::directionNames.at(direction);
        size_t& x = tops.at(direction);
        for (size_t layer = 0; layer < shape.layers; ++layer) {
            pass.begin({fmt::format("{} LSTM {}", capitalised(name), layer + 1), layer + 1, direction == 1},
                       name + "_");
            const size_t hidden =
                pass.lstm(x, fmt::format("{}.{}", name, layer), shape.cellLimit, shape.projectionLimit);
            x = layer > 0 && shape.residual ? pass.add("resid_post", "Residual sum", PassStep::Kind::Sum, {x, hidden})
                                            : hidden;
        }
    }
    for (size_t direction = tops.size(); network_.hasOutput() && direction-- > 0;) {
        pass.begin({direction == 0 ? "Next word" : "Previous word"}, direction == 0 ? "" : "backward_");
        pass.output(tops.at(direction),
                    {gather(stacks.at(direction).back(), {static_cast<uint32_t>(position)}), network_.output()});
    }
    return pass.finish();
}

}  // namespace lexiscope::neural

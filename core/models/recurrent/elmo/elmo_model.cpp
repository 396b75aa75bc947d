#include "core/models/recurrent/elmo/elmo_model.h"

#include <algorithm>

#include "core/models/common/stored_vocabulary.h"
#include "core/nn/batches.h"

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

std::vector<Matrix> ElmoModel::layersAfter(std::span<const Encoding> encodings, int threads,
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

Settings lexiconSettings(const Settings& settings) {
    return {languageModelDeclaration(), declaredAmong(languageModelDeclaration(), settings.json())};
}

TrainedElmo::TrainedElmo(const Tensors& weights, const Settings& settings)
    : TrainedElmo(weights, settings, loadLexicon(weights, lexiconSettings(settings))) {}

TrainedElmo::TrainedElmo(const Tensors& weights, const Settings& settings, Lexicon lexicon)
    : ElmoModel({settings, lexicon.vocabulary()}, lexicon.textSettings(), weights), lexicon_(std::move(lexicon)) {}

std::array<std::vector<double>, 2> TrainedElmo::probabilities(const TokenizedText& text,
                                                              const Progress& progress) const {
    const MarkedText marked(text, lexicon_);
    const std::vector<MarkedText::Span> spans = marked.spans(limit());
    std::vector<size_t> starts{0};
    for (const auto& [begin, end] : spans) starts.push_back(starts.back() + end - begin - 1);
    std::array result{std::vector<double>(starts.back()), std::vector<double>(starts.back())};
    const size_t together = std::max<size_t>(4, 2048 * spans.size() / starts.back());
    nn::inBatches(
        network().parameters(), spans.size(), together, progress, [&](nn::Tape& tape, size_t begin, size_t end) {
            const nn::Value losses = marked.losses(network(), tape, std::span(spans).subspan(begin, end - begin));
            for (size_t i = 0, half = losses.size() / 2; i < losses.size(); ++i)
                result.at(i / half)[starts[begin] + i % half] = std::exp(-double{losses.data()[i]});
        });
    // Backward, the mark comes first in its sentence.
    for (size_t begin = 0; const size_t end : lexicon_.encode(text).sentenceEnds) {
        double* sentence = result[1].data();
        std::rotate(sentence + begin, sentence + begin + 1, sentence + end);
        begin = end;
    }
    return result;
}

}  // namespace lexiscope::neural

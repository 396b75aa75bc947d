#include "core/models/recurrent/translator/translator_model.h"

#include "core/models/common/attention_hooks.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/nn/batches.h"

namespace lexiscope::neural {
namespace {

Sentences sentencesOf(std::span<const Encoding> encodings) {
    Sentences sentences;
    for (const Encoding& encoding : encodings) sentences.add(encoding.each(&Encoding::Token::id));
    return sentences;
}

Encoding::Token endToken() {
    return {.id = Sentences::end, .name = std::string(endSymbol), .special = true};
}

Error noMaskedToken() {
    return Error("A translator reads its whole text, so it has no masked token to predict.");
}

}  // namespace

nn::Indices numbered(const Words& words, const WordList& language) {
    nn::Indices numbers;
    for (const std::string& word : words)
        numbers.push_back(word == endSymbol ? Sentences::unknown : language.find(word).value_or(Sentences::unknown));
    numbers.push_back(Sentences::end);
    return numbers;
}

TranslatorModel::TranslatorModel(const Tensors& weights, const Settings& settings)
    : text_(settings),
      beam_(settings.count("beam")),
      source_(loadWords("source", weights)),
      target_(loadWords("target", weights)),
      network_(settings, source_.size(), target_.size()) {
    network_.parameters.loadForInference(nn::Parameters::sourceOf(weights));
}

Words TranslatorModel::wordsOf(const Hypothesis& hypothesis, const Encoding& text) const {
    Words words;
    for (size_t i = 0; i + 1 < hypothesis.tokens.size(); ++i) {
        const bool copied = hypothesis.tokens[i] == Sentences::unknown && text.size() > 1;
        words.emplace_back(copied ? text.tokens[hypothesis.focus[i]].spelling : target_[hypothesis.tokens[i]]);
    }
    return words;
}

std::vector<Translator::Translation> TranslatorModel::translate(const Words& texts, size_t beam,
                                                                const Progress& progress) const {
    std::vector<Translation> result(texts.size());
    nn::inBatches(network_.parameters, texts.size(), 24, progress, [&](nn::Tape& tape, size_t begin, size_t end) {
        std::vector<Encoding> encodings;
        for (size_t i = begin; i < end; ++i) encodings.push_back(read(texts[i], {}, limit()));
        const auto best = beamSearch(network_, tape, sentencesOf(encodings), beam > 0 ? beam : beam_);
        for (size_t i = 0; i < best.size(); ++i)
            result[begin + i] = {wordsOf(best[i], encodings[i]), best[i].logProbability};
    });
    return result;
}

std::vector<Contextual::LayerShape> TranslatorModel::layerShapes() const {
    using enum LayerShape::Reach;
    std::vector<LayerShape> result{{"input", network_.width(), Token}};
    while (result.size() <= network_.layers())
        result.push_back(
            {fmt::format("BiLSTM {}", result.size()), network_.width(), result.size() == 1 ? Halves : Whole});
    return result;
}

Encoding TranslatorModel::read(std::string_view text, std::string_view second, size_t most) const {
    const Words words = tokensOf(fmt::format("{} {}", text, second), text_);
    const nn::Indices numbers = numbered(words, source_);
    Encoding encoding;
    for (size_t i = 0; i < words.size(); ++i)
        encoding.tokens.push_back({numbers[i], std::string(source_[numbers[i]]), words[i]});
    encoding.cutTo(most - 1);
    encoding.tokens.push_back(endToken());
    return encoding;
}

std::vector<Matrix> TranslatorModel::hiddenStates(std::span<const Encoding> encodings, int threads) const {
    nn::Tape tape(network_.parameters, threads);
    std::vector<Matrix> layers;
    for (const nn::Value& layer : network_.encode(tape, sentencesOf(encodings))) layers.push_back(copyOf(layer));
    return layers;
}

AttentionTrace TranslatorModel::attend(const Encoding& encoding, const Heads& ablated) const {
    if (encoding.size() < 2) throw Error("The text has no tokens.");
    std::vector<size_t> ablatedLayers;
    for (const Head head : ablated) {
        head.requireAmong(network_.layers(), 1);
        ablatedLayers.push_back(head.layer);
    }
    nn::Tape tape(network_.parameters);
    const Sentences text = sentencesOf({&encoding, 1});
    const Hypothesis best = beamSearch(network_, tape, text, beam_, ablatedLayers).front();
    AttentionTrace trace{.keys = encoding, .heads = 1, .isCross = true};
    for (const std::string& word : wordsOf(best, encoding))
        trace.queries.tokens.push_back({best.tokens[trace.queries.size()], word, word});
    trace.queries.tokens.push_back(endToken());
    const TranslatorNetwork::Source source = network_.sourceOf(tape, text);
    recordAttention(tape, trace);
    network_.statesBefore(source, sentencesOf({&trace.queries, 1}), ablatedLayers);
    return trace;
}

std::array<Attention::Distribution, 2> TranslatorModel::predict(const Encoding& /*encoding*/, size_t /*position*/,
                                                                const Heads& /*ablated*/) const {
    throw noMaskedToken();
}

std::vector<Attention::Distribution> TranslatorModel::logitLens(const Encoding& /*encoding*/, size_t /*position*/,
                                                                const Heads& /*ablated*/) const {
    throw noMaskedToken();
}

}  // namespace lexiscope::neural

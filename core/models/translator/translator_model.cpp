#include "core/models/translator/translator_model.h"

#include "core/models/stored_vocabulary.h"
#include "core/nn/batches.h"

namespace lexiscope::neural {
namespace {

Sentences sentencesOf(std::span<const Passage> passages) {
    Sentences sentences;
    for (const Passage& passage : passages) sentences.add(passage.each(&Passage::Token::id));
    return sentences;
}

Passage::Token endToken() {
    return {.id = Sentences::end, .name = std::string(endSymbol), .special = true};
}

Error hidesNothing() {
    return Error("A translator reads its whole text, so it has no hidden token to guess.");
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
    network_.parameters.borrow(nn::Parameters::sourceOf(weights));
}

Words TranslatorModel::wordsOf(const Hypothesis& hypothesis, const Passage& text) const {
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
        std::vector<Passage> passages;
        for (size_t i = begin; i < end; ++i) passages.push_back(read(texts[i], {}, limit()));
        for (size_t i = 0;
             const Hypothesis& best : beamSearch(network_, tape, sentencesOf(passages), beam > 0 ? beam : beam_)) {
            result[begin + i] = {wordsOf(best, passages[i]), best.logProbability};
            ++i;
        }
    });
    return result;
}

std::vector<Contextual::LayerShape> TranslatorModel::outline() const {
    using enum LayerShape::Reach;
    std::vector<LayerShape> result{{"input", network_.width(), Token}};
    while (result.size() <= network_.layers())
        result.push_back(
            {fmt::format("BiLSTM {}", result.size()), network_.width(), result.size() == 1 ? Halves : Whole});
    return result;
}

Passage TranslatorModel::read(std::string_view text, std::string_view second, size_t most) const {
    const Words words = tokensOf(fmt::format("{} {}", text, second), text_);
    const nn::Indices numbers = numbered(words, source_);
    Passage passage;
    for (size_t i = 0; i < words.size(); ++i)
        passage.tokens.push_back({numbers[i], std::string(source_[numbers[i]]), words[i]});
    passage.cutTo(most - 1);
    passage.tokens.push_back(endToken());
    return passage;
}

std::vector<Matrix> TranslatorModel::layersOfAll(std::span<const Passage> passages, int threads) const {
    nn::Tape tape(network_.parameters, threads);
    std::vector<Matrix> layers;
    for (const nn::Value& layer : network_.encode(tape, sentencesOf(passages)))
        layers.push_back(nn::copyOf(layer.view()));
    return layers;
}

AttentionTrace TranslatorModel::attend(const Passage& passage, const Heads& off) const {
    if (passage.size() < 2) throw Error("The text has no tokens.");
    std::vector<size_t> deaf;
    for (const Head head : off) {
        head.requireAmong(network_.layers(), 1);
        deaf.push_back(head.layer);
    }
    nn::Tape tape(network_.parameters);
    const Sentences text = sentencesOf({&passage, 1});
    const Hypothesis best = beamSearch(network_, tape, text, beam_, deaf).front();
    AttentionTrace trace{.keys = passage, .heads = 1, .across = true};
    for (const std::string& word : wordsOf(best, passage))
        trace.queries.tokens.push_back({best.tokens[trace.queries.size()], word, word});
    trace.queries.tokens.push_back(endToken());
    const TranslatorNetwork::Source source = network_.sourceOf(tape, text);
    tape.observer = [&](std::string_view name, const kernels::View& values) {
        if (name == "queries") trace.layers.push_back({nn::copyOf(values)});
        if (name == "keys") trace.layers.back().keys = nn::copyOf(values);
        if (name == "weights") trace.layers.back().weights = nn::copyOf(values);
    };
    network_.statesBefore(source, sentencesOf({&trace.queries, 1}), deaf);
    return trace;
}

std::array<Attention::Distribution, 2> TranslatorModel::guess(const Passage& /*passage*/, size_t /*place*/,
                                                              const Heads& /*off*/) const {
    throw hidesNothing();
}

std::vector<Attention::Distribution> TranslatorModel::guessByLayer(const Passage& /*passage*/, size_t /*place*/,
                                                                   const Heads& /*off*/) const {
    throw hidesNothing();
}

}  // namespace lexiscope::neural

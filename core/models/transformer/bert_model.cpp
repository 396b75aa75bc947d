#include "core/models/transformer/bert_model.h"

#include "core/base/threads.h"
#include "core/models/stored_vocabulary.h"

namespace lexiscope::neural {

EncoderModel::EncoderModel(const BertShape& shape, const Tensors& weights, const nn::Parameters::Source& source)
    : DenseVectors(weights, std::nullopt, SIZE_MAX), tokenizer_(loadTokenizer(weights)), network_(shape) {
    network_.parameters.borrow(source);
}

std::optional<WordId> EncoderModel::find(std::string_view word) const {
    const auto whole = tokenizer_.wholeWord(word);
    return whole ? whole : DenseVectors::find(word);
}

nn::Value EncoderModel::inputs(nn::Tape& tape, const Passage& passage) const {
    BertBatch batch;
    batch.add(passage);
    return network_.inputs(tape, batch);
}

size_t EncoderModel::hide(Passage& passage, size_t place) const {
    const auto mask = tokenizer_.idOf(tokenizer_.rules().mask);
    if (!mask) throw Error("This model's vocabulary has no mask token.");
    passage.tokens.at(place).id = *mask;
    return place;
}

std::vector<double> EncoderModel::distribution(const nn::Value& state) const {
    std::vector<double> result = allLogits(network_.tokenFeatures(state), network_.tokenClasses(state.tape()));
    nn::softmax(result);
    return result;
}

std::optional<double> EncoderModel::follows(const nn::Value& states) const {
    if (!network_.shape.predictsNext) return std::nullopt;
    return judge(network_.nextFeatures(gather(states, {0})), network_.nextClasses(states.tape()),
                 {BertNetwork::Follows})[0]
        .probability;
}

std::vector<std::vector<double>> BertModel::fillAll(const Passage& passage, const std::vector<size_t>& places) const {
    Passage hidden = passage;
    nn::Indices rows(places.size());
    std::ranges::transform(places, rows.begin(), [&](size_t place) { return hide(hidden, place); });
    BertBatch batch;
    batch.add(hidden);
    nn::Tape tape(parameters(), availableThreads());
    const nn::Classes classes = network().tokenClasses(tape);
    const nn::Value logits =
        linear(network().tokenFeatures(network().states(tape, batch, rows)), classes.weights, classes.bias);
    std::vector<std::vector<double>> distributions;
    for (size_t row = 0; row < rows.size(); ++row)
        nn::softmax(distributions.emplace_back(logits.row(row), logits.row(row + 1)));
    return distributions;
}

std::vector<MaskedLm::Recovery> BertModel::recover(const Passage& passage, const Progress& progress) const {
    std::vector<Recovery> recoveries;
    for (size_t place = 0; place < passage.size(); ++place) {
        const Passage::Token& token = passage.tokens[place];
        if (!token.special && token.name != pieces().rules().mask && token.name != pieces().rules().unknown)
            recoveries.push_back({place});
    }
    constexpr size_t tokensAtOnce = 384;
    const size_t together = std::max<size_t>(1, tokensAtOnce / passage.size());
    nn::Tape tape(parameters(), availableThreads());
    for (size_t first = 0; first < recoveries.size(); first += together) {
        progress.step("Masking each token", static_cast<double>(first) / static_cast<double>(recoveries.size()));
        const auto some = std::span(recoveries).subspan(first, std::min(together, recoveries.size() - first));
        BertBatch batch;
        nn::Indices rows;
        nn::Indices targets;
        for (const Recovery& each : some) {
            Passage hidden = passage;
            rows.push_back(batch.tokens.size() + hide(hidden, each.place));
            targets.push_back(passage.tokens[each.place].id);
            batch.add(hidden);
        }
        const std::vector<Verdict> verdicts =
            judge(network().tokenFeatures(network().states(tape, batch, rows)), network().tokenClasses(tape), targets);
        for (size_t i = 0; i < some.size(); ++i) some[i] = {some[i].place, verdicts[i].probability, verdicts[i].first};
    }
    return recoveries;
}

}  // namespace lexiscope::neural

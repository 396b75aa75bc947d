#include "core/models/transformer/insides.h"

#include "core/base/strings.h"
#include "core/base/threads.h"

namespace lexiscope::neural {

using nn::copyOf;

Attention::Shape TransformerInsides::shape() const {
    const TransformerShape& own = transformer().shape();
    return {own.layers, own.heads, own.sight().causal};
}

Transformer::Pass TransformerInsides::passOver(const Passage& passage, const Heads& off) const {
    if (passage.tokens.empty()) throw Error("The text has no tokens.");
    for (const Head head : off) head.requireAmong(shape().layers, shape().heads);
    return {.sequences = {passage.size()}, .off = off};
}

Transformer::Pass TransformerInsides::passHiding(Passage& passage, size_t place, const Heads& off) const {
    if (symbols() == nullptr) throw Error("This model makes vectors, and has no layer that predicts words.");
    if (place >= passage.size() + (shape().causal ? 1 : 0))
        throw Error("There is no token {}: the text has {}.", place + 1, passage.size());
    const auto row = static_cast<uint32_t>(hide(passage, place));
    Transformer::Pass pass = passOver(passage, off);
    pass.wanted = {row};
    return pass;
}

std::vector<Contextual::LayerShape> TransformerInsides::outline() const {
    const size_t width = transformer().shape().width;
    std::vector<LayerShape> result{{"input", width, LayerShape::Reach::Token}};
    while (result.size() <= shape().layers)
        result.push_back({fmt::format("layer {}", result.size()), width,
                          shape().causal ? LayerShape::Reach::Forward : LayerShape::Reach::Whole});
    return result;
}

std::vector<Matrix> TransformerInsides::layersOfAll(std::span<const Passage> passages, int threads) const {
    Transformer::Pass pass;
    Vector vectors;
    nn::Tape tape(parameters(), threads);
    for (const Passage& passage : passages) {
        const nn::Value own = inputs(tape, passage);
        vectors.insert(vectors.end(), own.data(), own.row(own.rows()));
        pass.sequences.push_back(vectors.size() / own.columns());
    }
    std::vector<Matrix> states;
    tape.observer = [&](std::string_view name, const kernels::View& values) {
        if (name == "state") states.push_back(copyOf(values));
    };
    const nn::Value last = transformer()(tape.constant(vectors, pass.sequences.back()), pass);
    states.push_back(copyOf(last.view()));
    return states;
}

AttentionTrace TransformerInsides::attend(const Passage& passage, const Heads& off) const {
    const Transformer::Pass pass = passOver(passage, off);
    AttentionTrace trace{passage, passage, shape().heads};
    nn::Tape tape(parameters(), availableThreads());
    tape.observer = [&](std::string_view name, const kernels::View& values) {
        const size_t width = values.columns / 3;
        if (name == "projected")
            trace.layers.push_back({copyOf(values.someColumns(0, width)), copyOf(values.someColumns(width, width))});
        if (name == "weights") trace.layers.back().weights = copyOf(values);
    };
    const nn::Value states = transformer()(inputs(tape, passage), pass);
    if (passage.isPair()) trace.follows = follows(states);
    return trace;
}

Attention::Adjustment TransformerInsides::adjustment(Head head, size_t query, size_t key) const {
    const nn::Sight sight = transformer().shape().sight();
    Adjustment result{key < sight.first(query) || key >= sight.end(query, SIZE_MAX)};
    if (const auto biases = transformer().biases(head.layer)) {
        const nn::Parameters::Entry& table = parameters()[*biases];
        result.bias = table.values[head.index * table.columns + nn::offsetColumn(query, key, table.columns)];
    }
    return result;
}

std::array<Attention::Distribution, 2> TransformerInsides::guess(const Passage& passage, size_t place,
                                                                 const Heads& off) const {
    Passage hidden = passage;
    const Transformer::Pass without = passHiding(hidden, place, off);
    const Transformer::Pass with{.sequences = without.sequences, .wanted = without.wanted};
    const Transformer& stack = transformer();
    // The two share the layers below the first head that is off.
    const size_t fork = off.empty() ? 0 : off.begin()->layer;
    nn::Tape tape(parameters(), availableThreads());
    const nn::Value shared = stack.through(stack.enter(inputs(tape, hidden), with), 0, fork, with);
    const auto rest = [&](const Transformer::Pass& pass) {
        return distribution(stack.finish(stack.through(shared, fork, shape().layers, pass)));
    };
    const Distribution whole = rest(with);
    return {whole, off.empty() ? whole : rest(without)};
}

std::vector<Attention::Distribution> TransformerInsides::guessByLayer(const Passage& passage, size_t place,
                                                                      const Heads& off) const {
    Passage hidden = passage;
    const Transformer::Pass pass = passHiding(hidden, place, off);
    const Transformer& stack = transformer();
    nn::Tape tape(parameters(), availableThreads());
    nn::Value x = stack.enter(inputs(tape, hidden), pass);
    std::vector<Distribution> distributions;
    for (size_t layer = 0; layer < shape().layers; ++layer) {
        distributions.push_back(distribution(stack.finish(gather(x, pass.wanted))));
        x = stack.through(x, layer, layer + 1, pass);
    }
    distributions.push_back(distribution(stack.finish(x)));
    return distributions;
}

}  // namespace lexiscope::neural

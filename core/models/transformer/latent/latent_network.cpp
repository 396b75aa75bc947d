#include "core/models/transformer/latent/latent_network.h"

namespace lexiscope::neural {
namespace {

std::vector<nn::Linear> slotLayers(nn::Parameters& parameters, const Settings& settings) {
    std::vector<nn::Linear> layers;
    while (layers.size() < settings.count("tokens-per-code")) {
        layers.emplace_back(parameters, fmt::format("decoder.slots.{}", layers.size()), settings.count("hidden"),
                            settings.count("dim"));
    }
    return layers;
}

}  // namespace

LatentNetwork::LatentNetwork(const Vocabulary& vocabulary, const Settings& settings)
    : group(settings.count("tokens-per-code")),
      codes(settings.count("codes")),
      embedding(parameters.declare("vectors", vocabulary.size(), settings.count("dim"), {1})),
      codebook(parameters.declare("codebook", codes, entryWidth, {1}, nn::Parameters::Decay::Exempt)),
      output(makeSoftmax({parameters, vocabulary.counts, settings, embedding, settings.count("dim"), true})),
      encoderHidden_(parameters, "encoder.hidden", group * settings.count("dim"), settings.count("hidden")),
      encoderOutput_(parameters, "encoder.narrow", settings.count("hidden"), entryWidth),
      decoderInput_(parameters, "decoder.input", 3 * entryWidth, settings.count("hidden")),
      decoderHidden_(parameters, "decoder.hidden", settings.count("hidden"), settings.count("hidden")),
      slots_(slotLayers(parameters, settings)),
      codeVectors_(parameters.usedAs(nn::Parameters::Use::Both,
                                     parameters.declare("code_vectors", codes, settings.count("dim"), {0.03F}))),
      prior_(parameters, gpt2Options.with(settings)) {}

nn::Value LatentNetwork::normalised(const nn::Value& x) {
    return layerNorm(x, x.tape().constant(Vector(entryWidth, 1), 1), x.tape().zeros(1, entryWidth), 1e-6F);
}

nn::Value LatentNetwork::encoded(nn::Tape& tape, const nn::Indices& tokens) const {
    return normalised(
        encoderOutput_(activate(nn::Activation::Gelu, encoderHidden_(gather(tape(embedding), tokens, group)))));
}

nn::Indices LatentNetwork::nearest(const nn::Value& points, Vector* closeness) const {
    constexpr size_t together = 48;
    const nn::Value all = entries(points.tape());
    const nn::Value products = points.tape().make(together, codes);
    nn::Indices found;
    for (size_t first = 0; first < points.rows(); first += together) {
        const size_t count = std::min(together, points.rows() - first);
        all.project(points.view().someRows(first, count), 0, codes, {products.data(), codes});
        for (size_t row = 0; row < count; ++row) {
            found.push_back(kernels::argmax(products.row(row), codes));
            if (closeness != nullptr) closeness->push_back(products.row(row)[found.back()]);
        }
    }
    return found;
}

nn::Value LatentNetwork::decoded(const nn::Value& chosen, size_t sequences) const {
    const size_t count = chosen.rows();
    const size_t length = count / sequences;
    nn::Indices around;
    for (uint32_t row = 0; row < count; ++row) {
        around.insert(around.end(), {row % length == 0 ? nn::noIndex : row - 1, row,
                                     (row + 1) % length == 0 ? nn::noIndex : row + 1});
    }
    const nn::Value input = activate(nn::Activation::Gelu, decoderInput_(gather(chosen, around, 3)));
    const nn::Value hidden = input + activate(nn::Activation::Gelu, decoderHidden_(input));  // (codes, hidden)
    nn::Value bySlot;
    for (const nn::Linear& slot : slots_) bySlot = bySlot ? concatRows(bySlot, slot(hidden)) : slot(hidden);
    nn::Indices inOrder(count * group);
    for (size_t token = 0; token < inOrder.size(); ++token) inOrder[token] = token % group * count + token / group;
    return gather(bySlot, inOrder);
}

nn::Value LatentNetwork::priorStates(nn::Tape& tape, const nn::Indices& given, size_t sequences,
                                     nn::KvCache* cache) const {
    return prior_(gather(tape(codeVectors_), given), {nn::evenSequences(given.size(), sequences), cache});
}

}  // namespace lexiscope::neural

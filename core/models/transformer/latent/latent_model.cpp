#include "core/models/transformer/latent/latent_model.h"

#include <numeric>

#include "core/base/threads.h"
#include "core/models/common/stored_vocabulary.h"

namespace lexiscope::neural {

LatentModel::LatentModel(const Tensors& weights, const Settings& settings)
    : lexicon_(loadLexicon(weights, settings)), network_(lexicon_.vocabulary(), settings) {
    network_.parameters.loadForInference(nn::Parameters::sourceOf(weights));
}

LatentLm::Codes LatentModel::encode(std::span<const WordId> tokens) const {
    const auto whole = tokens.first(tokens.size() / network_.group * network_.group);
    if (whole.empty()) return {};
    nn::Tape tape(network_.parameters, availableThreads());
    return network_.nearest(network_.encoded(tape, {whole.begin(), whole.end()}));
}

std::vector<WordId> LatentModel::decode(const Codes& codes) const {
    nn::Tape tape(network_.parameters, availableThreads());
    return network_.output->likeliest(network_.decoded(gather(network_.entries(tape), codes), 1));
}

LatentLm::IncrementalDecoder LatentModel::incrementalDecoder() const {
    return [this, cache = nn::KvCache(), read = size_t{0}](const Codes& codes) mutable {
        const size_t window = network_.priorConfig().context;
        nn::Indices fresh{codes.empty() ? nn::noIndex : codes.back()};
        if (read == 0 || read == window) {
            cache.truncate(0);
            const size_t kept = std::min(codes.size(), read == 0 ? window - 1 : window / 2);
            fresh = {nn::noIndex};
            fresh.insert(fresh.end(), codes.end() - static_cast<ptrdiff_t>(kept), codes.end());
            read = 0;
        }
        read += fresh.size();
        nn::Tape tape(network_.parameters, availableThreads());
        const nn::Value states = network_.priorStates(tape, fresh, 1, &cache);
        return allProbabilities(gather(states, {static_cast<uint32_t>(fresh.size() - 1)}), network_.priorClasses(tape));
    };
}

double LatentModel::codeLoss(const Codes& codes) const {
    const size_t length = std::min(network_.priorConfig().context, codes.size());
    const Codes targets(codes.begin(), codes.end() - static_cast<ptrdiff_t>(codes.size() % length));
    nn::Tape tape(network_.parameters, availableThreads());
    const nn::Value losses =
        crossEntropy(network_.priorStates(tape, shiftedInWindows(targets, length), targets.size() / length, nullptr),
                     network_.priorClasses(tape), targets);
    return std::accumulate(losses.data(), losses.data() + losses.size(), 0.0) / static_cast<double>(losses.size());
}

nn::Indices shiftedInWindows(const nn::Indices& codes, size_t length) {
    nn::Indices inputs(codes.size());
    for (size_t i = 0; i < codes.size(); ++i) inputs[i] = i % length == 0 ? nn::noIndex : codes[i - 1];
    return inputs;
}

}  // namespace lexiscope::neural

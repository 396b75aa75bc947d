// Activation patching (Vig et al. 2020; Meng et al. 2022). A patch cannot change the blocks below it, so each patched
// run starts at its own block. The patches of one block run together as a batch.

#include "core/models/transformer/transformer_model.h"

namespace lexiscope::neural {

Patchable::Effects TransformerModel::patch(const Encoding& clean, const Encoding& corrupted, const LogitTarget& target,
                                           Site site, const Progress& progress) const {
    const Transformer& stack = transformer();
    const TransformerConfig& config = stack.config();
    const size_t length = clean.size();
    const auto position = static_cast<uint32_t>(readoutPosition(clean));
    const std::string hook = site == Site::HeadOutputs ? "z" : site == Site::Residual ? "resid_pre" : "mlp_out";
    nn::Tape tape(parameters(), availableThreads());
    const auto runKeeping = [&](const Encoding& encoding, const std::string& name, std::vector<nn::Value>& kept) {
        tape.hooks.clear();
        tape.observe(name, [&](const nn::Value& x) { kept.push_back(x); });
        return outputHead(gather(stack(inputs(tape, encoding), {{length}}), {position})).logitsOf(target).front();
    };
    std::vector<nn::Value> sources;  // For each layer, the clean activations, (T, C).
    std::vector<nn::Value> streams;  // For each layer, the corrupted residual stream that enters it, (T, C).
    Effects effects{runKeeping(clean, hook, sources), runKeeping(corrupted, "resid_pre", streams)};
    tape.hooks.clear();

    constexpr size_t rowsPerPass = 256;
    const size_t units = site == Site::HeadOutputs ? config.heads : length;
    const size_t together = std::max<size_t>(1, rowsPerPass / length);
    const size_t headSize = config.headSize();
    for (size_t layer = 0; layer < config.layers; ++layer) {
        std::vector<double>& results = effects.patched.emplace_back();
        for (size_t first = 0; first < units; first += together) {
            // The work for a layer is in proportion to the number of layers from it on.
            const double left =
                1 - (static_cast<double>(layer) + static_cast<double>(first) / static_cast<double>(units)) /
                        static_cast<double>(config.layers);
            progress.step("Patching", 1 - left * left);
            const size_t count = std::min(together, units - first);
            tape.hooks[hook] = [&](size_t running, const nn::Value& x) {
                for (size_t run = 0; running == layer && run < count; ++run) {
                    const size_t unit = first + run;
                    if (site != Site::HeadOutputs)
                        std::copy_n(sources[layer].row(unit), config.width, x.row(run * length + unit));
                    for (size_t row = 0; site == Site::HeadOutputs && row < length; ++row)
                        std::copy_n(sources[layer].row(row) + unit * headSize, headSize,
                                    x.row(run * length + row) + unit * headSize);
                }
                return x;
            };
            nn::Indices copies(count * length);
            for (size_t row = 0; row < copies.size(); ++row) copies[row] = row % length;
            nn::Indices read(count);
            for (size_t run = 0; run < count; ++run) read[run] = run * length + position;
            // The last block needs only the rows that are read, unless its MLP is the one that is patched.
            const bool allRows = site == Site::Mlp && layer + 1 == config.layers;
            const Pass pass{.sequences = nn::evenSequences(copies.size(), count),
                            .outputRows = allRows ? nn::Indices() : read};
            const nn::Value states = stack.runBlocks(gather(streams[layer], copies), layer, config.layers, pass);
            std::ranges::copy(outputHead(stack.finalNorm(allRows ? gather(states, read) : states)).logitsOf(target),
                              std::back_inserter(results));
        }
    }
    return effects;
}

}  // namespace lexiscope::neural

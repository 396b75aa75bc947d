#include "core/models/recurrent/elmo/elmo_network.h"

#include "core/api/two_way_lm.h"

namespace lexiscope::neural {

ElmoNetwork::ElmoNetwork(ElmoShape shape)
    : shape_(std::move(shape)),
      characters_(parameters_, shape_.characters),
      projection_(parameters_, "projection", shape_.characters.features(), shape_.width,
                  nn::fanInDeviation(shape_.characters.features())) {
    for (size_t direction = 0; direction < 2; ++direction) {
        for (size_t layer = 0; layer < shape_.layers; ++layer)
            stacks_.at(direction).emplace_back(parameters_,
                                               fmt::format("{}.{}", TwoWayLm::directionNames.at(direction), layer),
                                               shape_.width, shape_.hidden, shape_.width);
    }
}

ElmoNetwork::ElmoNetwork(const Settings& settings, const Vocabulary& vocabulary)
    : ElmoNetwork(
          ElmoShape{.characters = CharacterShape::withFilters(settings.count("filters"), settings.count("highways")),
                    .width = settings.count("dim"),
                    .hidden = settings.count("hidden"),
                    .layers = settings.count("layers"),
                    .dropout = static_cast<float>(settings.real("dropout"))}) {
    output_ = makeSoftmax({parameters_, vocabulary.counts, settings, {}, shape_.width, true});
}

nn::Value ElmoNetwork::tokenEmbeddings(nn::Tape& tape, const WordBatch& batch) const {
    return gather(projection_(characters_(tape, batch.types)), batch.tokens);
}

std::array<ElmoNetwork::Stack, 2> ElmoNetwork::states(nn::Tape& tape, const WordBatch& batch,
                                                      nn::RecurrentState* carried) const {
    nn::RecurrentState blank;
    nn::RecurrentState& state = carried != nullptr ? *carried : blank;
    state.resize(2 * shape_.layers);
    const nn::Value tokens = tape.hook("embed", tokenEmbeddings(tape, batch));  // (tokens, width)
    std::array<Stack, 2> result{Stack{tokens}, Stack{tokens}};
    for (const auto direction : {nn::PackedSequence::Forward, nn::PackedSequence::Backward}) {
        const nn::PackedSequence packing(batch.sequences, direction);
        nn::Value x = packing.pack(tokens);
        for (size_t layer = 0; layer < shape_.layers; ++layer) {
            const nn::Lstm& own = stacks_.at(direction)[layer];
            nn::LstmWeights weights = own.weights(tape);
            weights.cellLimit = shape_.cellLimit;
            weights.projectionLimit = shape_.projectionLimit;
            const nn::Value hidden = lstm(own.sums(dropout(x, shape_.dropout)), weights, packing.steps(),
                                          state[direction * shape_.layers + layer]);
            x = layer > 0 && shape_.residual ? tape.hook("resid_post", x + hidden) : hidden;
            result.at(direction).push_back(packing.unpack(x));
        }
    }
    return result;
}

nn::Value ElmoNetwork::losses(nn::Tape& tape, const WordBatch& batch, const nn::Indices& symbols) const {
    nn::Indices firsts;
    nn::Indices seconds;
    for (size_t begin = 0; const size_t end : batch.sequences) {
        for (size_t row = std::exchange(begin, end); row + 1 < end; ++row) {
            firsts.push_back(row);
            seconds.push_back(row + 1);
        }
    }
    nn::Indices targets;
    for (const nn::Indices* rows : {&seconds, &firsts}) {
        for (const uint32_t row : *rows) targets.push_back(symbols[row]);
    }
    const auto [forward, backward] = states(tape, batch);
    const nn::Value ahead = gather(forward.back(), firsts);
    return output_->losses(dropout(concatRows(ahead, gather(backward.back(), seconds)), shape_.dropout), targets);
}

}  // namespace lexiscope::neural

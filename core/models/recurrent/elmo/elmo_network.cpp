#include "core/models/recurrent/elmo/elmo_network.h"

#include "core/api/two_way_lm.h"

namespace lexiscope::neural {

ElmoShape ElmoShape::of(const Settings& settings) {
    return {.characters = CharacterShape::withFilters(settings.count("filters"), settings.count("highways")),
            .width = settings.count("dim"),
            .hidden = settings.count("hidden"),
            .layers = settings.count("layers"),
            .dropout = static_cast<float>(settings.real("dropout"))};
}

ElmoNetwork::ElmoNetwork(ElmoShape shape)
    : shape_(std::move(shape)),
      characters_(parameters_, shape_.characters),
      projection_(parameters_, "projection", shape_.characters.features(), shape_.width,
                  nn::fanInDeviation(shape_.characters.features())) {
    for (size_t way = 0; way < 2; ++way) {
        for (size_t layer = 0; layer < shape_.layers; ++layer)
            stacks_.at(way).emplace_back(parameters_, fmt::format("{}.{}", TwoWayLm::directionNames.at(way), layer),
                                         shape_.width, shape_.hidden, shape_.width);
    }
}

ElmoNetwork::ElmoNetwork(const Settings& settings, const Vocabulary& vocabulary)
    : ElmoNetwork(ElmoShape::of(settings)) {
    output_ = makeSoftmax({parameters_, vocabulary.counts, settings, {}, shape_.width, true});
}

std::array<ElmoNetwork::Stack, 2> ElmoNetwork::states(nn::Tape& tape, const WordBatch& batch,
                                                      nn::RecurrentState* carried) const {
    nn::RecurrentState blank;
    nn::RecurrentState& state = carried != nullptr ? *carried : blank;
    state.resize(2 * shape_.layers);
    const nn::Value tokens = gather(projection_(characters_(tape, batch.types)), batch.tokens);  // (tokens, width)
    std::array<Stack, 2> result{Stack{tokens}, Stack{tokens}};
    for (const auto way : {nn::PackedSequence::Forward, nn::PackedSequence::Backward}) {
        const nn::PackedSequence packing(batch.sequences, way);
        nn::Value x = packing.pack(tokens);
        for (size_t layer = 0; layer < shape_.layers; ++layer) {
            const nn::Lstm& own = stacks_.at(way)[layer];
            nn::LstmWeights weights = own.weights(tape);
            weights.cellLimit = shape_.cellLimit;
            weights.projectionLimit = shape_.projectionLimit;
            const nn::Value hidden = lstm(own.sums(dropout(x, shape_.dropout)), weights, packing.steps(),
                                          state[way * shape_.layers + layer]);
            x = layer > 0 && shape_.residual ? x + hidden : hidden;
            result.at(way).push_back(packing.unpack(x));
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

MarkedText::MarkedText(const TokenizedText& text, const Lexicon& lexicon) : types_(text.types.words) {
    const WordId start = types_.add(WordBatch::bos);
    const WordId end = types_.add(WordBatch::eos);
    const WordId mark = lexicon.end().value_or(0);
    for (size_t type = 0; type < text.types.size(); ++type)
        symbols_.push_back(types_[type] == startSymbol
                               ? mark
                               : lexicon.vocabulary().words.find(types_[type]).value_or(lexicon.unknown().value_or(0)));
    symbols_.resize(types_.size(), mark);
    for (size_t position = 0; const size_t sentenceEnd : text.sentenceEnds) {
        const size_t before = tokens_.size();
        for (; position < sentenceEnd; ++position) {
            if (symbols_[text.tokens[position]] == mark) continue;  // a mark that is written out is not added twice
            if (tokens_.size() == before) tokens_.push_back(start);
            tokens_.push_back(text.tokens[position]);
        }
        if (tokens_.size() == before) continue;
        tokens_.push_back(end);
        sentences_.push_back(tokens_.size());
    }
}

std::vector<MarkedText::Span> MarkedText::spans(size_t longest) const {
    std::vector<Span> result;
    for (size_t begin = 0; const size_t end : sentences_) {
        const size_t predictions = end - begin - 1;
        const size_t pieces = (predictions - 1) / longest + 1;
        for (size_t i = 0; i < pieces; ++i)
            result.emplace_back(begin + predictions * i / pieces, begin + predictions * (i + 1) / pieces + 1);
        begin = end;
    }
    return result;
}

nn::Value MarkedText::losses(const ElmoNetwork& network, nn::Tape& tape, std::span<const Span> spans) const {
    WordBatch batch;
    nn::Indices symbols;
    for (const auto& [begin, end] : spans) {
        for (size_t position = begin; position < end; ++position) {
            batch.add(types_[tokens_[position]]);
            symbols.push_back(symbols_[tokens_[position]]);
        }
        batch.endSequence();
    }
    return network.losses(tape, batch, symbols);
}

}  // namespace lexiscope::neural

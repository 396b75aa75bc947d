#include "core/models/common/characters.h"

#include <algorithm>

namespace lexiscope::neural {
namespace {

enum SpecialSymbol : uint32_t { SentenceStart = 256, SentenceEnd, WordStart, WordEnd, Padding };

}  // namespace

Setting filtersSetting() {
    return Setting{"filters", "Filters", 192, "Convolutional filters over a word's characters, 1 to 5 wide."}
        .between(16, 16384)
        .asAdvanced();
}

CharacterShape CharacterShape::withFilters(size_t count, size_t highways) {
    CharacterShape shape{.highways = highways};
    for (size_t width = 1; width < 5; ++width) shape.filters.emplace_back(width, count * width / 16);
    shape.filters.emplace_back(5, count - shape.features());
    return shape;
}

size_t CharacterShape::features() const {
    size_t total = 0;
    for (const auto& [width, count] : filters) total += count;
    return total;
}

CharacterEncoder::CharacterEncoder(nn::Parameters& parameters, CharacterShape shape)
    : shape_(std::move(shape)),
      embedding_(parameters.declare("characters", CharacterShape::symbols, shape_.embedding, {0.6F})) {
    for (const auto& [width, count] : shape_.filters) {
        const size_t inputs = width * shape_.embedding;
        convolutions_.emplace_back(parameters, fmt::format("convolutions.{}", convolutions_.size()), inputs, count,
                                   nn::fanInDeviation(inputs));
    }
    const size_t size = shape_.features();
    for (size_t i = 0; i < shape_.highways; ++i) {
        // A negative gate bias makes each highway layer start close to the identity.
        highways_.push_back(
            {{parameters, fmt::format("highways.{}.transform", i), size, size, nn::fanInDeviation(size)},
             {parameters, fmt::format("highways.{}.gate", i), size, size, std::nullopt, -2}});
    }
}

nn::Indices CharacterEncoder::spell(std::string_view word) const {
    if (word == WordBatch::bos) return {WordStart, SentenceStart, WordEnd};
    if (word == WordBatch::eos) return {WordStart, SentenceEnd, WordEnd};
    nn::Indices spelling{WordStart};
    for (const char byte : word.substr(0, shape_.longestWord - 2)) spelling.push_back(static_cast<uint8_t>(byte));
    spelling.push_back(WordEnd);
    return spelling;
}

nn::Value CharacterEncoder::operator()(nn::Tape& tape, const WordList& words) const {
    std::vector<nn::Indices> spellings(words.size());
    for (size_t word = 0; word < words.size(); ++word) spellings[word] = spell(words[word]);
    nn::Value x;
    for (size_t i = 0; i < convolutions_.size(); ++i) {
        const size_t width = shape_.filters[i].first;
        nn::Indices windows;
        nn::Sequences ends;
        for (const nn::Indices& spelling : spellings) {
            // Words are padded to the maximum length, but under max pooling one window of padding is enough.
            for (size_t first = 0; first <= std::min(spelling.size(), shape_.longestWord - width); ++first) {
                for (size_t position = first; position < first + width; ++position)
                    windows.push_back(position < spelling.size() ? spelling[position] : Padding);
            }
            ends.push_back(windows.size() / width);
        }
        const nn::Value responses = maxPool(convolutions_[i](gather(tape(embedding_), windows, width)), ends);
        x = x ? concatColumns(x, responses) : responses;
    }
    x = activate(shape_.relu ? nn::Activation::Relu : nn::Activation::Tanh, x);  // (words, filters)
    for (const auto& [transform, gate] : highways_) {
        const nn::Value change = activate(nn::Activation::Relu, transform(x)) - x;
        x = x + activate(nn::Activation::Sigmoid, gate(x)) * change;
    }
    return x;
}

}  // namespace lexiscope::neural

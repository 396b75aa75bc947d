// A character CNN (Kim et al. 2016): bytes → convolutions → max pooling → highway layers (Srivastava et al. 2015).
//
//     highway:  x = x + gate ⊙ (relu(W · x + b) − x),  gate = sigmoid(G · x + c)
//
// Bytes and special symbols are numbered as in the published ELMo.
#pragma once

#include "core/base/settings.h"
#include "core/nn/layers.h"
#include "core/text/word_list.h"

namespace lexiscope::neural {

/// A batch of sentences in which each word type is encoded only once.
struct WordBatch {
    // These bytes never occur in UTF-8.
    static constexpr std::string_view bos = "\xFE";
    static constexpr std::string_view eos = "\xFF";

    WordList types;
    nn::Indices tokens;
    nn::Sequences sequences;

    void add(std::string_view word) { tokens.push_back(types.add(word)); }
    void endSequence() { sequences.push_back(tokens.size()); }
};

struct CharacterShape {
    static constexpr size_t symbols = 261;

    /// Divides `count` filters among the widths 1 to 5, with more of the wider ones.
    static CharacterShape withFilters(size_t count, size_t highways);

    size_t embedding = 16;
    std::vector<std::pair<size_t, size_t>> filters;  ///< Pairs of a width and a number of filters.
    size_t highways = 0;
    size_t longestWord = 50;  ///< In bytes, including the start and end symbols.
    bool relu = true;         ///< If false, the activation is tanh.

    size_t features() const;
};

Setting filtersSetting();

class CharacterEncoder {
public:
    CharacterEncoder(nn::Parameters& parameters, CharacterShape shape);

    /// Returns (words, features()).
    nn::Value operator()(nn::Tape& tape, const WordList& words) const;

private:
    struct Highway {
        nn::Linear transform;
        nn::Linear gate;
    };

    nn::Indices spell(std::string_view word) const;

    CharacterShape shape_;
    nn::Parameter embedding_;
    std::vector<nn::Linear> convolutions_;
    std::vector<Highway> highways_;
};

}  // namespace lexiscope::neural

// A word's vector from its spelling (Kim et al. 2016): bytes → convolutions → the largest response of each filter →
// highway layers (Srivastava et al. 2015).
//
//     highway:  x = x + gate ⊙ (relu(W · x + b) − x),   gate = sigmoid(G · x + c)
//
// Bytes and marks are numbered as in the published ELMo.
#pragma once

#include "core/base/settings.h"
#include "core/nn/layers.h"
#include "core/text/word_list.h"

namespace lexiscope::neural {

/// Sentences whose distinct words are each spelt out once.
struct WordBatch {
    // No UTF-8 has these bytes.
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

    /// Filters of widths 1 to 5, more of the wider ones.
    static CharacterShape withFilters(size_t count, size_t highways);

    size_t embedding = 16;
    std::vector<std::pair<size_t, size_t>> filters;  ///< A width, and how many have it.
    size_t highways = 0;
    size_t longestWord = 50;  ///< In bytes, with its two marks.
    bool relu = true;         ///< Or else tanh.

    size_t features() const;
};

Setting filtersSetting();

class CharacterEncoder {
public:
    CharacterEncoder(nn::Parameters& parameters, CharacterShape shape);

    /// A row for each word.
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

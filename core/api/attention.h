#pragma once

#include <array>
#include <optional>
#include <set>

#include "core/api/contextual.h"
#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope {

/// An attention head. Both numbers count from 0.
struct Head {
    size_t layer = 0;
    size_t index = 0;
    auto operator<=>(const Head&) const = default;

    void requireAmong(size_t layers, size_t heads) const {
        if (layer < layers && index < heads) return;
        throw Error("There is no head {}:{}. This model has {} of {}.", layer + 1, index + 1, countOf(layers, "layer"),
                    countOf(heads, "head"));
    }
};

using Heads = std::set<Head>;

/// The queries, keys, values and attention weights of every head for one text.
struct AttentionTrace {
    struct Layer {
        Matrix queries;  ///< (tokens, C), with the heads side by side. Shared keys and values are repeated.
        Matrix keys;
        Matrix values;
        Matrix weights;  ///< (heads · queries, keys)
    };

    Encoding queries;
    Encoding keys;
    size_t heads = 0;
    std::vector<Layer> layers;
    std::optional<double> nextSentence;  ///< For a pair, the probability that the second text follows the first.
    bool isCross = false;                ///< For cross-attention: the queries are a translation of the keys.

    std::span<const float> map(Head head) const { return {row(head, 0).data(), queries.size() * keys.size()}; }
    std::span<const float> row(Head head, size_t query) const {
        return layers[head.layer].weights.row(head.index * queries.size() + query);
    }
};

/// The capability of showing attention weights and ablating heads. Ablation zeroes a head's output, not its weights.
class Attention : public Contextual {
public:
    static constexpr std::string_view capability = "Attention";

    struct Shape {
        size_t layers;
        size_t heads;
        bool causal;
        size_t group = 1;     ///< In grouped-query attention, how many neighbouring heads share their keys and values.
        bool rotary = false;  ///< Whether queries and keys are rotated by their positions before they meet.
    };
    /// What is applied to an attention score between the dot product and the softmax.
    struct Adjustment {
        bool masked = false;
        std::optional<double> bias;
    };

    virtual Shape shape() const = 0;
    virtual AttentionTrace attend(const Encoding& encoding, const Heads& ablated) const = 0;
    virtual Adjustment adjustment(Head head, size_t query, size_t key) const = 0;

    /// Returns the tokens that the model can predict, or null if it has no output layer.
    virtual const WordList* symbols() const = 0;

    // The next two predict the token at `position` without seeing it, and throw if the model cannot. A causal model
    // also accepts the position after the last token.
    using Distribution = std::vector<double>;
    /// Returns the prediction with all heads, and then the prediction with some ablated.
    virtual std::array<Distribution, 2> predict(const Encoding& encoding, size_t position,
                                                const Heads& ablated) const = 0;
    /// Returns the prediction from the embeddings, and then from the hidden state after each layer.
    virtual std::vector<Distribution> logitLens(const Encoding& encoding, size_t position,
                                                const Heads& ablated) const = 0;
};

}  // namespace lexiscope

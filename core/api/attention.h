#pragma once

#include <array>
#include <optional>
#include <set>

#include "core/api/contextual.h"
#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope {

/// Both count from 0.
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

/// What every head did with a passage.
struct AttentionTrace {
    struct Layer {
        Matrix queries;  ///< A row for each token, with the heads side by side.
        Matrix keys;
        Matrix weights;  ///< A row for each head and query, and a column for each key.
    };

    Encoding queries;
    Encoding keys;
    size_t heads = 0;
    std::vector<Layer> layers;
    std::optional<double> nextSentence;  ///< For a pair, how likely the second text is to come next.
    bool isCross = false;                ///< The queries are a translation of the keys.

    std::span<const float> map(Head head) const { return {row(head, 0).data(), queries.size() * keys.size()}; }
    std::span<const float> row(Head head, size_t query) const {
        return layers[head.layer].weights.row(head.index * queries.size() + query);
    }
};

/// The capability of showing where each head looks, and what is lost without it. A head that is `ablated` still looks,
/// but passes nothing on.
class Attention : public Contextual {
public:
    static constexpr std::string_view capability = "Attention";

    struct Shape {
        size_t layers;
        size_t heads;
        bool causal;
    };
    /// What happens to a score between the product and the softmax.
    struct Adjustment {
        bool masked = false;
        std::optional<double> bias;
    };

    virtual Shape shape() const = 0;
    virtual AttentionTrace attend(const Encoding& encoding, const Heads& ablated) const = 0;
    virtual Adjustment adjustment(Head head, size_t query, size_t key) const = 0;

    /// The names of the tokens that it can guess; null if it has no layer that predicts.
    virtual const WordList* symbols() const = 0;

    // Each gives what it expects at a place that it cannot see, and throws where it has no guess. A causal model also
    // answers for the place after the last.
    using Distribution = std::vector<double>;
    /// With all heads, and then without some.
    virtual std::array<Distribution, 2> guess(const Encoding& encoding, size_t position,
                                              const Heads& ablated) const = 0;
    /// From the input, and then from each layer.
    virtual std::vector<Distribution> logitLens(const Encoding& encoding, size_t position,
                                                const Heads& ablated) const = 0;
};

}  // namespace lexiscope

#pragma once

#include <array>

#include "core/api/attention.h"
#include "core/base/table.h"

namespace lexiscope {

/// Which weights to show, and between what.
struct MapChoice {
    enum class Scope {
        Head,
        Mean,     ///< Over the heads of the layer.
        Rollout,  ///< Of the layers up to this one (Abnar and Zuidema 2020): the product of ½ mean + ½ identity.
    };
    static constexpr std::array<const char*, 3> scopeNames{"head", "mean", "rollout"};
    /// An unknown name is the first.
    static Scope scopeNamed(std::string_view name);

    Head head;
    Scope scope = Scope::Head;
    bool words = false;  ///< Sum over a word's pieces as keys, and take their mean as queries.
    bool hideSpecial = false;

    /// "Layer 8, head 10"
    std::string title() const;
};

/// A row or column of a map: some tokens in a row.
struct TokenGroup {
    std::string label;
    size_t first;
    size_t end;
};

std::vector<TokenGroup> groupTokens(const Encoding& encoding, const MapChoice& choice);

struct AttentionMap {
    /// Throws if the trace has no such head.
    AttentionMap(const AttentionTrace& trace, const MapChoice& choice);

    std::vector<TokenGroup> queries;
    std::vector<TokenGroup> keys;
    Vector weights;  ///< A row for each query. Nothing is scaled up to make good what is hidden.

    std::span<const float> row(size_t query) const {
        return std::span(weights).subspan(query * keys.size(), keys.size());
    }
    /// The weight that the mean row gives to hidden tokens.
    double hiddenShare() const;
    Table table() const;
};

/// One weight, from the vectors up.
struct CellArithmetic {
    /// The query and the key count tokens from 0. Throws if there are not so many.
    CellArithmetic(const Attention& model, const AttentionTrace& trace, Head head, size_t queryPosition,
                   size_t keyPosition);

    Vector query;
    Vector key;
    Vector products;
    double sum = 0;
    double scaled;
    Attention::Adjustment adjustment;
    double denominator = 0;  ///< Σ exp(score) over the keys that the query sees.
    double weight;

    double score() const { return scaled + adjustment.bias.value_or(0); }
    std::string formula() const;
    Json json() const;
};

}  // namespace lexiscope

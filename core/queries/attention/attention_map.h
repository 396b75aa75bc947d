#pragma once

#include <array>

#include "core/api/attention.h"
#include "core/base/table.h"

namespace lexiscope {

/// Selects the attention weights to show, and how tokens are grouped.
struct MapChoice {
    enum class Scope {
        Head,
        Mean,     ///< The mean over the layer's heads.
        Rollout,  ///< Attention rollout (Abnar and Zuidema 2020): the product over layers of ½ mean + ½ identity.
    };
    static constexpr std::array<const char*, 3> scopeNames{"head", "mean", "rollout"};
    /// An unknown name gives Scope::Head.
    static Scope scopeNamed(std::string_view name);

    Head head;
    Scope scope = Scope::Head;
    bool words = false;  ///< Whether to join subword tokens: the sum over keys, and the mean over queries.
    bool hideSpecial = false;

    /// Returns a title such as "Layer 8, head 10".
    std::string title() const;
};

/// The consecutive tokens [first, end) that form one row or column of an attention map.
struct TokenGroup {
    std::string label;
    size_t first;
    size_t end;
};

struct AttentionMap {
    /// Throws if the trace has no such head.
    AttentionMap(const AttentionTrace& trace, const MapChoice& choice);

    std::vector<TokenGroup> queries;
    std::vector<TokenGroup> keys;
    Vector weights;  ///< (queries, keys). Rows are not renormalised when special tokens are hidden.

    std::span<const float> row(size_t query) const {
        return std::span(weights).subspan(query * keys.size(), keys.size());
    }
    /// Returns the attention weight on the hidden special tokens, averaged over the queries.
    double hiddenShare() const;
    Table table() const;
};

/// The computation of one attention weight from its query and key vectors.
struct CellArithmetic {
    /// The positions count from 0. Throws if the head or either position does not exist.
    CellArithmetic(const Attention& model, const AttentionTrace& trace, Head head, size_t queryPosition,
                   size_t keyPosition);

    Vector query;
    Vector key;
    Vector products;
    double sum = 0;
    double scaled;
    Attention::Adjustment adjustment;
    double denominator = 0;  ///< Σ exp(score) over the unmasked keys.
    double weight;

    double score() const { return scaled + adjustment.bias.value_or(0); }
    std::string formula() const;
    Json json() const;
};

}  // namespace lexiscope

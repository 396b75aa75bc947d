#pragma once

#include <array>

#include "core/api/attention.h"
#include "core/base/equation.h"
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
    /// Returns the weights with NaN in each cell that the model's mask forbids, which is more than a weight near zero.
    Vector withMask(const Attention& model, Head head) const;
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
    Equation equation() const;
    Json json() const;
};

/// A head's output for one query: the sum of all tokens' value vectors, each times its attention weight.
struct HeadOutput {
    struct Term {
        size_t key;
        float weight;
        Vector value;
    };

    /// The head and the position must exist.
    HeadOutput(const AttentionTrace& trace, Head head, size_t queryPosition);

    std::vector<Term> terms;  ///< One for each token with a weight above zero, the greatest weight first.
    Vector output;

    /// Returns the sum for the output's first dimension, with its two largest weights written out.
    Equation equation() const;
    Json json() const;
};

}  // namespace lexiscope

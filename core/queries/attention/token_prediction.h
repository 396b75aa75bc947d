#pragma once

#include "core/api/attention.h"
#include "core/base/table.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// Returns the position to predict by default: the first mask token, or else the last word. For a causal model it is at
/// least 1.
size_t defaultPosition(const Attention& model, const Encoding& encoding);

/// The most probable tokens at a position, with all attention heads and with some heads ablated.
struct Ablation {
    struct Row {
        std::string token;
        double with;
        double without;
    };

    Ablation(const Attention& model, const Encoding& encoding, size_t position, const Heads& ablated, size_t count);

    /// Sorted by the greater of the two probabilities. The text's actual token is included, if need be as the last.
    std::vector<Row> rows;
    /// The total variation distance between the two distributions: ½ Σ |with − without|.
    double moved = 0;

    Table table() const;
};

/// Returns the logit lens: the prediction from each layer's hidden state, as if that layer were the last.
Table logitLensTable(const Attention& model, const Encoding& encoding, size_t position, const Heads& ablated);

/// A transformer's predictions for one hidden token.
struct TokenPrediction {
    static Signature signature();
    explicit TokenPrediction(QueryContext& context);
    Report report(QueryContext& context) const;

    Encoding encoding;
    size_t position = 0;
    bool causal;
    Heads ablated;
    std::optional<Ablation> ablation;  ///< Empty only for a card whose model predicts no tokens.
    Table logitLens;                   ///< With --by-layer.
};

}  // namespace lexiscope

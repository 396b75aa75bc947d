#pragma once

#include "core/api/attention.h"
#include "core/base/table.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// Where to guess unless the user says: at the first mask, or else the last word. A causal model needs a token before
/// it.
size_t defaultPosition(const Attention& model, const Encoding& encoding);

/// The likeliest tokens at a place, with all heads and without some.
struct Ablation {
    struct Row {
        std::string token;
        double with;
        double without;
    };

    Ablation(const Attention& model, const Encoding& encoding, size_t position, const Heads& ablated, size_t count);

    /// By the greater of the two. The text's own token is always among them, if need be as the last.
    std::vector<Row> rows;
    /// The share of all probability that moved: half the sum of the differences.
    double moved = 0;

    Table table() const;
};

/// What each layer's state would predict if it were the last: the "logit lens".
Table logitLensTable(const Attention& model, const Encoding& encoding, size_t position, const Heads& ablated);

/// A transformer's predictions for one hidden token.
struct Guess {
    static Signature signature();
    explicit Guess(QueryContext& context);
    Report report(QueryContext& context) const;

    Encoding encoding;
    size_t position = 0;
    bool causal;
    Heads ablated;
    std::optional<Ablation> ablation;  ///< Empty only for a card whose model predicts no tokens.
    Table logitLens;                   ///< With --by-layer.
};

}  // namespace lexiscope

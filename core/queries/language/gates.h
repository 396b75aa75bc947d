#pragma once

#include "core/api/causal_lm.h"
#include "core/api/gates.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// One layer of an LSTM as it reads a typed text.
struct GateReading {
    static Signature signature();
    explicit GateReading(QueryContext& context);
    Report report(QueryContext& context) const;

    /// Layers count from 1. Throws if there is no such layer, or no token.
    GateReading(const CausalLm& model, const Gates& gates, std::string_view typed, size_t layer);

    std::vector<std::string> tokens;
    size_t layers;
    size_t shownLayer;  ///< From 1.
    Gates::Layer parts;

    size_t unitCount() const { return parts.front().columns(); }
    /// From the unit that keeps most, by its mean forget gate, to the one that keeps least.
    std::vector<size_t> unitsByMemory() const;
    /// A row for each token and a column for each part: of one unit, counted from 1, or with 0, the mean of all.
    Table table(size_t unit) const;
};

}  // namespace lexiscope

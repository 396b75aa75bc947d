#pragma once

#include "core/api/causal_lm.h"
#include "core/api/gates.h"
#include "core/base/equation.h"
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
    size_t shownLayer;  ///< Counts from 1.
    Gates::Layer parts;

    size_t unitCount() const { return parts.front().columns(); }
    /// Returns the units in descending order of their mean forget gate.
    std::vector<size_t> unitsByMemory() const;
    /// Returns a row for each token and a column for each gate and state. `unit` counts from 1; 0 gives the mean.
    Table table(size_t unit) const;
    /// Returns how one unit, counted from 1, computes its states at a token. There must be a token before it.
    Equation equation(size_t unit, size_t token) const;
};

}  // namespace lexiscope

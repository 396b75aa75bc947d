#pragma once

#include "core/queries/attention/attention_map.h"

namespace lexiscope {

/// An attention sink (Xiao et al. 2024): a token on which many heads put the weight that they have no use for. It is
/// usually the first token of a causal model, or the separator of an encoder.
struct AttentionSink {
    /// Returns the first or special token that gets the most weight, if over all heads it gets a fifth more of the
    /// weight than it would by chance.
    static std::optional<AttentionSink> of(const AttentionTrace& trace, bool causal);

    /// Returns the greatest weight of a map outside the sink's column.
    float greatestElsewhere(const AttentionMap& map) const;
    /// Returns the mean weight that the other rows of a map give to the sink, or nothing if the map hides it.
    std::optional<double> shareIn(const AttentionMap& map) const;

    size_t position;
    double share;  ///< The mean weight that it gets from the other tokens, over all heads.
};

}  // namespace lexiscope

#pragma once

#include "core/api/attention.h"
#include "core/nn/operations.h"

namespace lexiscope::neural {

/// Adds hooks that copy each layer's queries, keys, values and attention weights into the trace, which must outlive the
/// pass.
inline void recordAttention(nn::Tape& tape, AttentionTrace& trace) {
    tape.observe("q", [&trace](const nn::Value& q) { trace.layers.push_back({copyOf(q)}); });
    // With rotary positions, the rotated queries and keys are those that make the scores.
    tape.observe("rot_q", [&trace](const nn::Value& q) { trace.layers.back().queries = copyOf(q); });
    for (const char* hook : {"k", "rot_k"})
        tape.observe(hook, [&trace](const nn::Value& k) { trace.layers.back().keys = copyOf(k); });
    tape.observe("v", [&trace](const nn::Value& v) { trace.layers.back().values = copyOf(v); });
    tape.observe("pattern", [&trace](const nn::Value& weights) { trace.layers.back().weights = copyOf(weights); });
}

}  // namespace lexiscope::neural

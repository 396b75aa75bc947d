#pragma once

#include "core/nn/tape.h"

namespace lexiscope::nn {

/// Returns the ends of `count` sequences of equal length that fill `rows` rows.
Sequences evenSequences(size_t rows, size_t count);

/// Says which keys a query may attend to: those in [first, end).
struct AttentionMask {
    /// Attention weights are computed for this many queries at a time.
    static constexpr size_t bandHeight = 48;

    bool causal = false;
    size_t window = 0;  ///< The greatest distance to either side, or 0 for no limit.

    size_t first(size_t query) const { return window == 0 ? 0 : query - std::min(query, window); }
    size_t end(size_t query, size_t keys) const {
        return causal ? query + 1 : window == 0 ? keys : std::min(keys, query + window + 1);
    }
};

/// The keys and values of the tokens that a decoder has read, so that a new token costs one row of work in each layer.
struct KvCache {
    struct Layer {
        size_t tokens = 0;
        Vector keys;    ///< (tokens, C)
        Vector values;  ///< (tokens, C)
    };

    size_t tokens() const { return layers.empty() ? 0 : layers.back().tokens; }
    /// Forgets all but the first `kept` tokens.
    void truncate(size_t kept);

    std::vector<Layer> layers;
};

/// The column of a relative position bias for a query and a key. The middle column is for distance 0, and the two outer
/// columns also serve for all greater distances.
size_t offsetColumn(size_t query, size_t key, size_t columns);

struct AttentionOptions {
    size_t heads;
    AttentionMask mask;
    Value relativeBias;               ///< (heads, distances), added to the scores. It may be empty.
    float dropout = 0;                ///< The dropout rate of the attention weights.
    KvCache::Layer* cache = nullptr;  ///< For inference on one sequence. The new keys and values are appended to it.
};

/// Multi-head self-attention: softmax(Q · Kᵀ / √D) · V for each head of size D = C / heads. The queries, keys, values
/// and result are (T, C), with the heads side by side. In grouped-query attention (Ainslie et al. 2023) the keys and
/// values have fewer heads, and each of those serves a group of neighbouring query heads. In inference on one sequence,
/// the hook "pattern" gets the attention weights as (heads · T, keys).
Value attention(const Value& q, const Value& k, const Value& v, const Sequences& sequences,
                const AttentionOptions& options);

/// The encoder's keys and values, to which a decoder attends.
struct EncoderKeyValues {
    Value keys;    ///< (source tokens, C)
    Value values;  ///< (source tokens, any width)
    Sequences sequences;
};

/// Single-head cross-attention: softmax(Q · Kᵀ / √C) · V, from (T, C) queries to (T, the values' width). Each sequence
/// of queries, which may be empty, attends to the matching source. The hook "pattern" can only read the weights.
Value crossAttention(const Value& queries, const Sequences& sequences, const EncoderKeyValues& encoder);

}  // namespace lexiscope::nn

#pragma once

#include "core/nn/operations.h"

namespace lexiscope::nn {

Sequences evenSequences(size_t rows, size_t count);

/// Which keys a query may see.
struct Sight {
    bool causal = false;
    size_t window = 0;  ///< How far to either side; 0 if there is no limit.

    size_t first(size_t query) const { return window == 0 ? 0 : query - std::min(query, window); }
    size_t end(size_t query, size_t keys) const {
        return causal ? query + 1 : window == 0 ? keys : std::min(keys, query + window + 1);
    }
};

/// The column of a table of biases for a query and a key. The middle one is for a token and itself, and the outer ones
/// serve for all that lies beyond them.
size_t offsetColumn(size_t query, size_t key, size_t columns);

struct AttentionPlan {
    size_t heads;
    Sight sight;
    Value biases;             ///< A row for each head, added to its scores. It may be empty.
    Vector* cache = nullptr;  ///< The rows of a single sequence's earlier tokens; it gains these. For inference only.
};

/// softmax(Q · Kᵀ / √d) · V for each head. A row of `projected` is a token's query, key and value side by side.
/// The tape's observer is shown the "weights" of a single sequence: a row for each head and query.
Value attention(const Value& projected, const Sequences& sequences, const AttentionPlan& plan);

/// Texts to which others attend.
struct Attended {
    Value keys;
    Value messages;
    Sequences sequences;
};

/// The same with one head, from each sequence of queries, which may be empty, to the text in its place. The observer is
/// shown the "queries" and the "keys", and then each sequence's "weights".
Value crossAttention(const Value& queries, const Sequences& sequences, const Attended& texts);

}  // namespace lexiscope::nn

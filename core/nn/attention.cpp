#include "core/nn/attention.h"

#include <cmath>

#include "core/kernels/neural.h"
#include "core/nn/shapes.h"

namespace lexiscope::nn {
namespace {

/// One head of one sequence. With a cache there are more keys than queries, and the queries belong to the last keys.
struct HeadSlice {
    size_t head;
    size_t size;   ///< D
    size_t width;  ///< C
    size_t row;    ///< The sequence's first row.
    size_t queries;
    size_t keys;
    size_t offset;  ///< Where this head's attention weights begin, among those of all slices.
    size_t group;   ///< How many query heads share one head of keys and values.

    float scale() const { return 1 / std::sqrt(static_cast<float>(size)); }
    size_t start(size_t token) const { return (row + token) * width + head * size; }
    kernels::View rowsOf(const float* matrix, size_t token, size_t count) const {
        return {matrix + start(token), count, size, width};
    }
    // The same two, for the keys and the values.
    size_t keyStart(size_t token) const { return (row + token) * (width / group) + head / group * size; }
    kernels::View keyRowsOf(const float* matrix, size_t token, size_t count) const {
        return {matrix + keyStart(token), count, size, width / group};
    }
};

/// A few queries, and the keys that any of them may attend to. No other weights are computed or kept, so a local window
/// costs time and memory in proportion to the length.
struct Band {
    size_t top;  ///< The position of the first query.
    size_t queries;
    size_t left;  ///< The position of the first key.
    size_t keys;

    size_t size() const { return queries * keys; }
};

template <typename Work>
void forEachBand(const HeadSlice& slice, const AttentionMask& mask, Work work) {
    // After a cache, each query is a band of its own. A token's state is then the same to the last bit however many
    // tokens are read with it, which speculative decoding relies on.
    const size_t together = slice.keys > slice.queries ? 1 : AttentionMask::bandHeight;
    for (size_t top = slice.keys - slice.queries; top < slice.keys; top += together) {
        const size_t count = std::min(together, slice.keys - top);
        work(Band{top, count, mask.first(top), mask.end(top + count - 1, slice.keys) - mask.first(top)});
    }
}

/// Dropout on a band of attention weights. The seed decides which are dropped, so the backward pass stores no mask.
struct WeightDropout {
    float rate;
    Random random;

    void operator()(const HeadSlice& slice, const Band& band, const float* from, float* to) const {
        kernels::dropout(from, to, band.size(), rate,
                         static_cast<uint32_t>(random.fork(slice.offset + band.top).next()));
    }
};

/// weights = softmax(mask(Q · Kᵀ / √D + bias)), as (band.queries, band.keys)
void weigh(const HeadSlice& slice, const Band& band, const float* q, const float* k, const AttentionOptions& options,
           const kernels::Destination& weights) {
    kernels::matmul(slice.rowsOf(q, band.top + slice.queries - slice.keys, band.queries),
                    slice.keyRowsOf(k, band.left, band.keys).transposed(), weights);
    const Value& bias = options.relativeBias;
    for (size_t query = band.top; query < band.top + band.queries; ++query) {
        float* row = weights.from(query - band.top, 0).data;
        const size_t first = options.mask.first(query) - band.left;
        const size_t end = options.mask.end(query, slice.keys) - band.left;
        for (size_t key = first; bias && key < end; ++key)
            row[key] += bias.row(slice.head)[offsetColumn(query, band.left + key, bias.columns())] / slice.scale();
        kernels::scale(row + first, 1 / kernels::exponentiate(row + first, slice.scale(), end - first).sum,
                       end - first);
        std::fill(row, row + first, 0.0F);
        std::fill(row + end, row + band.keys, 0.0F);
    }
}

/// z = weights · V, as (band.queries, D)
void sumValues(const HeadSlice& slice, const Band& band, const kernels::View& weights, const float* v, float* z) {
    kernels::matmul(weights, slice.keyRowsOf(v, band.left, band.keys),
                    {z + slice.start(band.top + slice.queries - slice.keys), slice.width});
}

/// What the backward pass needs of one call of attention().
struct SavedAttention {
    Value q;
    Value k;
    Value v;
    Value bias;
    Value z;
    WeightDropout dropout;

    void backward(const HeadSlice& slice, const Band& band, const float* weights) const {
        const auto keyGradientOf = [&](const Value& x) {
            return kernels::Destination::adding(x.gradient() + slice.keyStart(band.left), x.columns());
        };
        const kernels::View toZ = slice.rowsOf(z.gradient(), band.top, band.queries);
        const Value toScores = q.tape().make(band.queries, band.keys);  // It holds the dropped weights first.
        if (dropout.rate > 0) dropout(slice, band, weights, toScores.data());
        const kernels::View used{dropout.rate > 0 ? toScores.data() : weights, band.queries, band.keys};
        kernels::matmul(used.transposed(), toZ, keyGradientOf(v));
        kernels::matmul(toZ, slice.keyRowsOf(v.data(), band.left, band.keys).transposed(),
                        {toScores.data(), band.keys});
        if (dropout.rate > 0) dropout(slice, band, toScores.data(), toScores.data());
        float* toBias = bias ? bias.gradient(slice.head, 1) : nullptr;
        for (size_t query = 0; query < band.queries; ++query) {
            kernels::softmaxBackward(weights + query * band.keys, slice.scale(), toScores.row(query), band.keys);
            for (size_t key = 0; toBias != nullptr && key < band.keys; ++key)
                toBias[offsetColumn(band.top + query, band.left + key, bias.columns())] +=
                    toScores.row(query)[key] / slice.scale();
        }
        kernels::matmul(toScores.view(), slice.keyRowsOf(k.data(), band.left, band.keys),
                        kernels::Destination::adding(q.gradient() + slice.start(band.top), slice.width));
        kernels::matmul(toScores.view().transposed(), slice.rowsOf(q.data(), band.top, band.queries), keyGradientOf(k));
    }
};

void requireAttentionShapes(const Value& q, const Value& k, const Value& v, const Sequences& sequences,
                            const AttentionOptions& options) {
    requireSameRows("attention", q, k);
    requireSameShape("attention", k, v);
    requireSameRows("attention", q, sequences);
    const Shape heads{options.heads, q.columns() / std::max<size_t>(1, options.heads)};
    requireShapes("attention", heads.rows * heads.columns == q.columns(), q, heads);
    requireShapes("attention", k.columns() > 0 && q.columns() % k.columns() == 0 && k.columns() % heads.columns == 0, q,
                  k);
    if (options.relativeBias) requireSameRows("attention", heads, options.relativeBias);
    if (const KvCache::Layer* cache = options.cache; cache != nullptr && cache->tokens > 0)
        requireSameColumns("attention", k, {cache->tokens, cache->keys.size() / cache->tokens});
}

}  // namespace

Sequences evenSequences(size_t rows, size_t count) {
    Sequences ends(count);
    for (size_t i = 0; i < count; ++i) ends[i] = rows / count * (i + 1);
    return ends;
}

void KvCache::truncate(size_t kept) {
    for (Layer& layer : layers) {
        const size_t size = layer.keys.size() / layer.tokens * kept;
        layer.keys.resize(size);
        layer.values.resize(size);
        layer.tokens = kept;
    }
    if (kept == 0) layers.clear();
}

size_t offsetColumn(size_t query, size_t key, size_t columns) {
    return std::min(std::max(key + columns / 2, query) - query, columns - 1);
}

Value attention(const Value& q, const Value& k, const Value& v, const Sequences& sequences,
                const AttentionOptions& options) {
    requireAttentionShapes(q, k, v, sequences, options);
    Tape& tape = q.tape();
    KvCache::Layer* cache = options.cache;
    const size_t cached = cache != nullptr ? std::exchange(cache->tokens, cache->tokens + k.rows()) : 0;
    if (cache != nullptr) {
        cache->keys.insert(cache->keys.end(), k.values().begin(), k.values().end());
        cache->values.insert(cache->values.end(), v.values().begin(), v.values().end());
    }
    const float* keys = cache != nullptr ? cache->keys.data() : k.data();
    const float* values = cache != nullptr ? cache->values.data() : v.data();

    // A hook gets whole matrices of weights, training keeps only their bands, and plain inference keeps none.
    const bool hooked = tape.hooks.contains("pattern") && !tape.needsGradients() && sequences.size() == 1;
    std::vector<HeadSlice> slices;
    size_t kept = 0;
    for (size_t row = 0; const size_t end : sequences) {
        for (size_t head = 0; head < options.heads; ++head) {
            slices.push_back({head, q.columns() / options.heads, q.columns(), row, end - row, cached + end - row, kept,
                              q.columns() / k.columns()});
            if (hooked) kept += slices.back().queries * slices.back().keys;
            if (tape.needsGradients())
                forEachBand(slices.back(), options.mask, [&](const Band& band) { kept += band.size(); });
        }
        row = end;
    }
    const Value weights = hooked ? tape.zeros(options.heads * q.rows(), cached + k.rows()) : tape.make(1, kept);
    const Value z = tape.make(q.rows(), q.columns());  // (T, C)
    const float rate = tape.isTraining() ? options.dropout : 0;
    const WeightDropout dropout{rate, Random(rate > 0 ? tape.random.next() : 0)};
    tape.splitWork(slices.size(), 1, [&](size_t begin, size_t end) {
        Vector scratch;
        for (const HeadSlice& slice : std::span(slices).subspan(begin, end - begin)) {
            float* next = weights.data() + slice.offset;
            forEachBand(slice, options.mask, [&](const Band& band) {
                if (kept == 0 || rate > 0) scratch.resize(band.size());
                const kernels::Destination own =
                    hooked ? kernels::Destination{next, slice.keys}.from(band.top - cached, band.left)
                           : kernels::Destination{kept == 0 ? scratch.data() : std::exchange(next, next + band.size()),
                                                  band.keys};
                weigh(slice, band, q.data(), keys, options, own);
                if (rate > 0) dropout(slice, band, own.data, scratch.data());
                sumValues(slice, band, {rate > 0 ? scratch.data() : own.data, band.queries, band.keys, own.stride},
                          values, z.data());
            });
        }
    });
    if (const Value pattern = hooked ? tape.hook("pattern", weights) : weights; pattern.data() != weights.data()) {
        for (const HeadSlice& slice : slices)
            sumValues(slice, {cached, q.rows(), 0, slice.keys},
                      pattern.view().someRows(slice.head * q.rows(), q.rows()), values, z.data());
    }
    return tape.record(
        z, [slices, weights, mask = options.mask, saved = SavedAttention{q, k, v, options.relativeBias, z, dropout}] {
            const float* next = weights.data();
            for (const HeadSlice& slice : slices)
                forEachBand(slice, mask, [&](const Band& band) {
                    saved.backward(slice, band, std::exchange(next, next + band.size()));
                });
        });
}

}  // namespace lexiscope::nn

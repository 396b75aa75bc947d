// A window's context words share its targets (Ji et al. 2016), so its update is three small matrix products:
//   errors = learning rate * (labels - sigmoid(contexts · outputsᵀ))
//   contexts += errors · outputs; outputs += errorsᵀ · contexts

#include "core/kernels/word2vec.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/simd.h"

namespace lexiscope::kernels {
namespace {

// Blocks are sized so that their sums stay in registers. Larger windows are done one block after another.
constexpr size_t blockTargets = lanes < 8 ? 4 : 8;
constexpr size_t blockContexts = 32;

/// Context embeddings are read from `rows` and their updates are added to `sinks`; for skip-gram, these are equal.
struct Contexts {
    const float* const* rows;
    float* const* sinks;
    size_t count;
};

/// Lane r * N + j is the dot product of rows[r] and outputs[j].
template <size_t Rows, size_t N>
inline Floats scoreRows(const float* const* rows, float* const* outputs, size_t stride) {
    Floats sums[Rows * N] = {};
    for (size_t c = 0; c < stride; c += lanes) {
#pragma GCC unroll 8
        for (size_t j = 0; j < N; ++j) {
            const Floats output = load(outputs[j] + c);
#pragma GCC unroll 2
            for (size_t r = 0; r < Rows; ++r) sums[r * N + j] += load(rows[r] + c) * output;
        }
    }
    return sumEach<Rows * N>(sums);
}

double logisticLoss(const float* scores, size_t contexts, const Target* targets, size_t count) {
    double total = 0;
    for (size_t i = 0; i < contexts * count; ++i) {
        const float against = targets[i % count].label > 0 ? -scores[i] : scores[i];
        total += std::max(against, 0.0F) + std::log1p(std::exp(-std::abs(against)));
    }
    return total;
}

template <size_t N>
void updateBlock(const Tables& tables, const Contexts& contexts, const Target* targets, float rate, Loss* loss) {
    const size_t stride = tables.stride;
    float* outputs[N];
    for (size_t j = 0; j < N; ++j) outputs[j] = tables.output + targets[j].row * stride;

    constexpr size_t together = 2 * N <= lanes ? 2 : 1;
    Floats labels{};
    for (size_t lane = 0; lane < together * N; ++lane) labels[lane] = targets[lane % N].label;
    Floats offsets{};
    for (size_t lane = 0; tables.offsets != nullptr && lane < together * N; ++lane)
        offsets[lane] = tables.offsets[targets[lane % N].row];

    float scores[blockContexts * N + lanes];
    float errors[blockContexts * N + lanes];
    Floats scored[blockContexts];
    for (size_t i = 0; i < contexts.count; i += together) {
        scored[i] = i + together <= contexts.count ? scoreRows<together, N>(contexts.rows + i, outputs, stride)
                                                   : scoreRows<1, N>(contexts.rows + i, outputs, stride);
    }
    // The sigmoids have a separate loop so that the processor can overlap their long dependency chains.
    for (size_t i = 0; i < contexts.count; i += together) {
        store(scores + i * N, scored[i] - offsets);
        store(errors + i * N, rate * (labels - sigmoid(scored[i] - offsets)));
    }
    if (loss != nullptr) loss->total += logisticLoss(scores, contexts.count, targets, N);

    for (size_t c = 0; c < stride; c += lanes) {
        Floats output[N];
        Floats outputStep[N] = {};
        for (size_t j = 0; j < N; ++j) output[j] = load(outputs[j] + c);
        for (size_t i = 0; i < contexts.count; ++i) {
            const Floats context = load(contexts.rows[i] + c);
            Floats sink = load(contexts.sinks[i] + c);
#pragma GCC unroll 8
            for (size_t j = 0; j < N; ++j) {
                sink += errors[i * N + j] * output[j];
                outputStep[j] += errors[i * N + j] * context;
            }
            store(contexts.sinks[i] + c, sink);
        }
        // Each row is reloaded, because a row that was sampled twice must receive both updates.
        for (size_t j = 0; j < N; ++j) store(outputs[j] + c, load(outputs[j] + c) + outputStep[j]);
    }
}

template <size_t N = blockTargets>
void updateTargets(const Tables& tables, const Contexts& contexts, const Target* targets, size_t count, float rate,
                   Loss* loss) {
    for (; count >= N; count -= N, targets += N) updateBlock<N>(tables, contexts, targets, rate, loss);
    if constexpr (N > 1) {
        if (count > 0) updateTargets<N - 1>(tables, contexts, targets, count, rate, loss);
    }
}

inline void prefetchRow(const float* row, size_t stride) {
    for (size_t c = 0; c < stride; c += rowAlignment) __builtin_prefetch(row + c, 1);
}

/// Calls `update(window, loss)` for each window, while prefetching the rows of a later window.
template <typename Update>
Loss forEachWindow(const Tables& tables, const WindowBatch& batch, Update update) {
    constexpr size_t ahead = 2;
    Loss loss;
    uint32_t fetched = 0;
    size_t untilMeasured = 0;
    for (size_t w = 0; w < batch.windowCount; ++w) {
        if (w + ahead < batch.windowCount) {
            const Window& next = batch.windows[w + ahead];
            for (uint32_t t = next.firstTarget; t < next.endTarget; ++t) {
                prefetchRow(tables.output + batch.targets[t].row * tables.stride, tables.stride);
            }
            for (; fetched < next.end; ++fetched) {
                prefetchRow(tables.input + batch.words[fetched] * tables.stride, tables.stride);
            }
        }
        update(batch.windows[w], untilMeasured == 0 ? &loss : nullptr);
        untilMeasured = (untilMeasured == 0 ? batch.measureEvery : untilMeasured) - 1;
    }
    return loss;
}

/// Calls `use(rows, count)` with the input rows of the window's context words, a block at a time.
template <typename Use>
inline void forContextRows(const Tables& tables, const WindowBatch& batch, const Window& window, Use use) {
    float* rows[blockContexts + 1];
    for (uint32_t position = window.begin; position < window.end;) {
        size_t count = 0;
        for (; position < window.end && count < blockContexts; ++position) {
            rows[count] = tables.input + batch.words[position] * tables.stride;
            count += position != window.centre ? 1 : 0;
        }
        use(rows, count);
    }
}

}  // namespace

Loss trainSkipGram(const Tables& tables, const WindowBatch& batch) {
    return forEachWindow(tables, batch, [&](const Window& window, Loss* loss) {
        forContextRows(tables, batch, window, [&](float* const* rows, size_t count) {
            updateTargets(tables, {rows, rows, count}, batch.targets + window.firstTarget,
                          window.endTarget - window.firstTarget, batch.rate, loss);
            if (loss != nullptr) loss->predictions += count;
        });
    });
}

Loss trainCbow(const Tables& tables, const WindowBatch& batch, float* scratch) {
    const size_t stride = tables.stride;
    float* mean = scratch;
    float* step = scratch + stride;
    return forEachWindow(tables, batch, [&](const Window& window, Loss* loss) {
        const float share = 1.0F / static_cast<float>(window.end - window.begin - 1);
        std::fill_n(scratch, 2 * stride, 0.0F);
        forContextRows(tables, batch, window, [&](float* const* rows, size_t count) {
            for (size_t c = 0; c < stride; c += lanes) {
                Floats total{};
                for (size_t i = 0; i < count; ++i) total += load(rows[i] + c);
                store(mean + c, load(mean + c) + total * share);
            }
        });
        updateTargets(tables, {&mean, &step, 1}, batch.targets + window.firstTarget,
                      window.endTarget - window.firstTarget, batch.rate, loss);
        if (loss != nullptr) ++loss->predictions;
        forContextRows(tables, batch, window, [&](float* const* rows, size_t count) {
            for (size_t c = 0; c < stride; c += lanes) {
                const Floats shared = load(step + c);
                for (size_t i = 0; i < count; ++i) store(rows[i] + c, load(rows[i] + c) + shared);
            }
        });
    });
}

}  // namespace lexiscope::kernels

// In skip-gram, a window's context words share its targets (Ji et al. 2016), so its update is three small matrix
// products:
//   errors = learning rate * (labels - sigmoid(contexts · outputsᵀ))
//   contexts += errors · outputs; outputs += errorsᵀ · contexts

#include "core/kernels/word2vec.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/simd/simd.h"

namespace lexiscope::kernels::LEXISCOPE_LEVEL {
namespace {

// Blocks are sized so that their sums stay in registers. Larger windows are done one block after another.
constexpr size_t blockTargets = lanes < 8 ? 4 : 8;
constexpr size_t blockContexts = 32;

/// The input embeddings of a window's context words.
struct Contexts {
    float* const* rows;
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
            Floats updated = context;
#pragma GCC unroll 8
            for (size_t j = 0; j < N; ++j) {
                updated += errors[i * N + j] * output[j];
                outputStep[j] += errors[i * N + j] * context;
            }
            store(contexts.rows[i] + c, updated);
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

/// Calls `work(tile, column)` for consecutive tiles that cover `width` columns. `tile` is an array of zeros that is
/// short enough to stay in registers.
template <size_t Vectors = 13, typename Work>
__attribute__((always_inline)) inline void forTiles(size_t width, Work work, size_t column = 0) {
    for (; column + Vectors * lanes <= width; column += Vectors * lanes) {
        Floats tile[Vectors] = {};
        work(tile, column);
    }
    if constexpr (Vectors > 1) {
        if (column < width) forTiles<Vectors - 1>(width, work, column);
    }
}

/// The three parts of CBOW's update. One mean gives matrix products nothing to reuse, so each part instead keeps a
/// whole embedding in registers and passes over the window's rows once.
struct CbowWindow {
    CbowWindow(const Tables& all, const WindowBatch& batch, const Window& window, size_t columns)
        : tables(all),
          width(columns),
          words(batch.words + window.begin),
          centre(window.centre - window.begin),
          contextCount(window.end - window.begin - 1),
          targets(batch.targets + window.firstTarget),
          targetCount(window.endTarget - window.firstTarget) {}

    float* context(size_t i) const { return tables.input + words[i + (i >= centre ? 1 : 0)] * tables.stride; }
    float* output(size_t j) const { return tables.output + targets[j].row * tables.stride; }

    void average(float* mean) const {
        const float share = 1.0F / static_cast<float>(contextCount);
        forTiles(width, [&]<size_t N>(Floats(&total)[N], size_t column) {
            for (size_t i = 0; i < contextCount; ++i) {
                const float* row = context(i) + column;
#pragma GCC unroll 16
                for (size_t v = 0; v < N; ++v) total[v] += load(row + v * lanes);
            }
#pragma GCC unroll 16
            for (size_t v = 0; v < N; ++v) store(mean + column + v * lanes, total[v] * share);
        });
    }

    void score(const float* mean, float* scores) const {
        for (size_t first = 0; first < targetCount; first += blockTargets) {
            const size_t count = std::min(blockTargets, targetCount - first);
            Floats sums[blockTargets];
#pragma GCC unroll 8
            for (Floats& each : sums) each = Floats{};
            forTiles(width, [&]<size_t N>(Floats(&hidden)[N], size_t column) {
#pragma GCC unroll 16
                for (size_t v = 0; v < N; ++v) hidden[v] = load(mean + column + v * lanes);
                for (size_t j = 0; j < count; ++j) {
                    const float* row = output(first + j) + column;
                    Floats chains[2] = {sums[j]};
#pragma GCC unroll 16
                    for (size_t v = 0; v < N; ++v) chains[v % 2] += hidden[v] * load(row + v * lanes);
                    sums[j] = chains[0] + chains[1];
                }
            });
            store(scores + first, sumEach<blockTargets>(sums));
        }
        for (size_t j = 0; tables.offsets != nullptr && j < targetCount; ++j)
            scores[j] -= tables.offsets[targets[j].row];
    }

    /// The output rows of `later` are prefetched between the stores, since all at once they would stall the processor.
    void update(const float* mean, const float* probabilities, float rate, const CbowWindow& later) const {
        forTiles(width, [&]<size_t N>(Floats(&step)[N], size_t column) {
            for (size_t j = 0; j < targetCount; ++j) {
                const float error = rate * (targets[j].label - probabilities[j]);
                float* const row = output(j) + column;
                const float* const wanted = j < later.targetCount ? later.output(j) + column : row;
#pragma GCC unroll 16
                for (size_t v = 0; v < N; ++v) {
                    if (v * lanes % rowAlignment == 0) __builtin_prefetch(wanted + v * lanes, 1);
                    const Floats before = load(row + v * lanes);
                    step[v] += error * before;
                    store(row + v * lanes, before + error * load(mean + column + v * lanes));
                }
            }
            for (size_t i = 0; i < contextCount; ++i) {
                float* const row = context(i) + column;
#pragma GCC unroll 16
                for (size_t v = 0; v < N; ++v) store(row + v * lanes, load(row + v * lanes) + step[v]);
            }
        });
    }

    Tables tables;
    size_t width;
    const uint32_t* words;
    size_t centre;
    size_t contextCount;
    const Target* targets;
    size_t targetCount;
};

}  // namespace

Loss trainSkipGram(const Tables& tables, const WindowBatch& batch) {
    return forEachWindow(tables, batch, [&](const Window& window, Loss* loss) {
        forContextRows(tables, batch, window, [&](float* const* rows, size_t count) {
            updateTargets(tables, {rows, count}, batch.targets + window.firstTarget,
                          window.endTarget - window.firstTarget, batch.rate, loss);
            if (loss != nullptr) loss->predictions += count;
        });
    });
}

Loss trainCbow(const Tables& tables, const WindowBatch& batch, size_t dimension, float* scratch) {
    // Another thread may take a frequent word's row back at any time, so fetching it earlier does not help.
    constexpr size_t ahead = 2;
    const size_t width = (dimension + lanes - 1) / lanes * lanes;
    float* const mean = scratch;
    float* const scores = scratch + tables.stride;
    Loss loss;
    uint32_t fetched = 0;
    size_t untilMeasured = 0;
    for (size_t w = 0; w < batch.windowCount; ++w) {
        const Window& later = batch.windows[std::min(w + ahead, batch.windowCount - 1)];
        for (; fetched < later.end; ++fetched) prefetchRow(tables.input + batch.words[fetched] * tables.stride, width);

        const CbowWindow window(tables, batch, batch.windows[w], width);
        window.average(mean);
        window.score(mean, scores);
        if (untilMeasured == 0) {
            loss.total += logisticLoss(scores, 1, window.targets, window.targetCount);
            ++loss.predictions;
        }
        untilMeasured = (untilMeasured == 0 ? batch.measureEvery : untilMeasured) - 1;
        for (size_t j = 0; j < window.targetCount; j += lanes) store(scores + j, sigmoid(load(scores + j)));
        window.update(mean, scores, batch.rate, CbowWindow(tables, batch, later, width));
    }
    return loss;
}

}  // namespace lexiscope::kernels::LEXISCOPE_LEVEL

#pragma once

// Matrix products are blocked as in Goto and van de Geijn (2008): b is packed into panels that stay in the cache, and a
// tile of the product stays in registers while it runs down one panel.

#include <algorithm>
#include <array>

#include "core/kernels/buffers.h"
#include "core/kernels/products.h"
#include "core/kernels/simd/simd.h"

namespace lexiscope::kernels::LEXISCOPE_LEVEL {

constexpr size_t panelWidth = 2 * lanes;
constexpr size_t tileRows = registers == 32 ? 12 : 6;  // as many as the registers hold
constexpr size_t groupRows = 48;
constexpr size_t deepestBlock = 256;
constexpr size_t blockFloats = size_t{48} * 1024;  // under half of a small second-level cache

inline size_t ceilDiv(size_t total, size_t most) {
    return (total + most - 1) / most;
}

/// Returns the size of the next chunk, chosen so that all the remaining chunks are nearly equal.
inline size_t evenChunk(size_t left, size_t most) {
    return ceilDiv(left, ceilDiv(left, most));
}

/// Like evenChunk(), for chunks of at most `mostUnits` whole units. Only the last may end within a unit.
inline size_t evenChunk(size_t left, size_t unit, size_t mostUnits) {
    return std::min(left, unit * evenChunk(ceilDiv(left, unit), mostUnits));
}

inline float* blockBuffer() {
    return threadBuffer(Buffer::Block, blockFloats);
}

inline float* groupBuffer() {
    return threadBuffer(Buffer::Group, deepestBlock * groupRows);
}

/// Memory that will be needed next, which a tile prefetches a little at a time.
struct Ahead {
    const char* bytes;
    size_t step;
};

/// The layout of a panel of float32 weights. Every other layout has the same members.
struct Singles {
    static constexpr size_t rowBytes = panelWidth * sizeof(float);
    /// Whether each block of rows starts with a scale for each column.
    static constexpr bool isScaled = false;
    /// Whether the panels may come from main memory, so that a tile should prefetch the next.
    static constexpr bool prefetches = true;

    /// Returns how many of the remaining rows the next block has.
    static size_t depth(size_t left) { return evenChunk(left, deepestBlock); }
    /// Returns the size of a panel's first rows.
    static size_t bytes(size_t rows) { return rows * rowBytes; }
    /// Returns one of the two vectors of a row. `rows` points to a row whose number is a multiple of four.
    static Floats weights(const char* rows, size_t row, size_t vector) {
        return loadAs<Floats>(rows + row * rowBytes + vector * sizeof(Floats));
    }
    static Floats add(Floats sums, float a, Floats b) { return multiplyAdd(broadcast(a), b, sums); }
    /// Turns a row's sums into floats. `afterRow` points just past that row of the left operand.
    static Floats finished(Floats sums, const float* /*afterRow*/) { return sums; }
};

template <typename Layout>
constexpr size_t scaleBytes = Layout::isScaled ? panelWidth * sizeof(float) : 0;

/// Calls `step(rows, row)` for each row of a block, in the form that Layout::weights takes.
template <typename Layout, typename Step>
__attribute__((always_inline)) inline void downBlock(const char* block, size_t depth, Step step) {
    const char* rows = block + scaleBytes<Layout>;
    for (const char* end = rows + depth / 4 * 4 * Layout::rowBytes; rows != end; rows += 4 * Layout::rowBytes) {
#pragma GCC unroll 4
        for (size_t row = 0; row < 4; ++row) step(rows, row);
    }
    for (size_t row = 0; row < depth % 4; ++row) step(rows, row);
}

/// Returns addend + sums, after applying the block's scales to the sums.
template <typename Layout>
inline Floats blockTotal(Floats addend, Floats sums, const char* block, size_t vector) {
    if constexpr (Layout::isScaled) return multiplyAdd(sums, loadAs<Floats>(block + vector * sizeof(Floats)), addend);
    return addend + sums;
}

template <typename Layout, size_t Rows, size_t Vectors>
void tile(const View& a, const char* block, size_t columns, const Destination& out, Ahead ahead) {
    Floats sums[Rows][Vectors]{};
    for (size_t row = 0; row < Rows; ++row) {
        for (size_t column = 0; column < Vectors * lanes; column += 16)
            __builtin_prefetch(out.data + row * out.stride + column, 1);
    }
    const size_t rowStride = a.rowStride;
    const size_t step = a.columnStride;
    const float* left = a.data;
    downBlock<Layout>(
        block, a.columns, [&](const char* rows, size_t k) __attribute__((always_inline)) {
            Floats weights[Vectors];
            for (size_t v = 0; v < Vectors; ++v) weights[v] = Layout::weights(rows, k, v);
            for (size_t row = 0; row < Rows; ++row) {
                for (size_t v = 0; v < Vectors; ++v)
                    sums[row][v] = Layout::add(sums[row][v], left[row * rowStride], weights[v]);
            }
            left += step;
            if constexpr (Layout::prefetches)
                __builtin_prefetch(std::exchange(ahead.bytes, ahead.bytes + ahead.step), 0, 2);
        });
    const Destination to = out;
    const auto finish = [&](size_t v, auto at) {
#pragma GCC unroll 12
        for (size_t row = 0; row < Rows; ++row) {
            const Floats addend = to.addend != nullptr ? at(to.addend + row * to.addendStride) : Floats{};
            at.put(to.data + row * to.stride,
                   blockTotal<Layout>(addend, Layout::finished(sums[row][v], left + row * rowStride), block, v));
        }
    };
    constexpr size_t last = Vectors - 1;
    if constexpr (last > 0) finish(0, Whole{0});
    if (columns == Vectors * lanes) return finish(last, Whole{last * lanes});
    finish(last, Partial{last * lanes, columns - last * lanes});
}

template <typename Layout, size_t Vectors, size_t... Row>
constexpr auto tilesOf(std::index_sequence<Row...> /*rows*/) {
    return std::array{tile<Layout, Row + 1, Vectors>...};
}

/// `b` has at most `panelWidth` columns. The rest of the panel becomes zeros.
inline void packPanel(const View b, float* panel) {
    if (b.columnStride == 1 && b.columns == panelWidth) {
        for (size_t k = 0; k < b.rows; ++k) std::memcpy(panel + k * panelWidth, b.at(k, 0), sizeof(Floats[2]));
        return;
    }
    for (size_t column = 0; column < panelWidth; column += lanes) {
        const size_t count = std::min(lanes, b.columns - std::min(b.columns, column));
        if (b.columnStride == 1) {
            for (size_t k = 0; k < b.rows; ++k)
                store(panel + k * panelWidth + column, count > 0 ? Partial{column, count}(b.at(k, 0)) : Floats{});
            continue;
        }
        sweep(b.rows, [&](auto at) {
            Floats rows[lanes];
#pragma GCC unroll 16
            for (size_t i = 0; i < lanes; ++i)
                rows[i] = i < count ? at(b.data + (column + i) * b.columnStride) : Floats{};
            transpose(rows);
#pragma GCC unroll 16
            for (size_t i = 0; i < lanes; ++i) {
                if (i < at.count) store(panel + (at.offset + i) * panelWidth + column, rows[i]);
            }
        });
    }
}

/// Copies a transposed operand, which would otherwise touch a new cache line at every step, in the same few sets.
inline View compacted(const View a, float* group) {
    if (a.columnStride == 1) return a;
    for (size_t k = 0; k < a.columns; ++k)
        sweep(a.rows, [&](auto at) { at.put(group + k * groupRows, at(a.at(0, k))); });
    return {group, a.rows, a.columns, 1, groupRows};
}

/// Where a block's panels lie in main memory, for prefetching. A stride of 0 prefetches nothing.
struct StoredPanels {
    const char* first = nullptr;
    size_t stride = 0;
    size_t rowBytes = 0;
};

/// Multiplies up to `groupRows` rows by a block. `panelAt(column)` returns the packed panel that starts at a column.
template <typename Layout, typename PanelAt>
void multiplyGroup(const View& group, size_t columns, const Destination& out, const StoredPanels& stored,
                   PanelAt panelAt) {
    static constexpr auto narrow = tilesOf<Layout, 1>(std::make_index_sequence<tileRows>());
    static constexpr auto wide = tilesOf<Layout, 2>(std::make_index_sequence<tileRows>());
    const size_t step = std::min<size_t>(ceilDiv(stored.rowBytes, ceilDiv(group.rows, tileRows)), 64);
    for (size_t column = 0; column < columns; column += panelWidth) {
        const size_t width = std::min(panelWidth, columns - column);
        const char* panel = panelAt(column);
        const bool fetches = stored.stride > 0 && column + panelWidth < columns;
        Ahead ahead{fetches ? stored.first + (column / panelWidth + 1) * stored.stride : panel, fetches ? step : 0};
        for (size_t row = 0, count = 0; row < group.rows; row += count) {
            const size_t left = group.rows - row;
            count = left >= 2 * tileRows ? tileRows : left > tileRows ? left / 2 : left;
            (width > lanes ? wide : narrow)[count - 1](group.someRows(row, count), panel, width, out.from(row, column),
                                                       ahead);
            ahead.bytes += ahead.step * group.columns;
        }
    }
}

/// `panelAt(column, firstUse)` returns the packed panel that starts at a column.
template <typename Layout, typename PanelAt>
void multiplyBlock(const View& a, size_t columns, const Destination& out, const StoredPanels& stored, PanelAt panelAt) {
    for (size_t first = 0; first < a.rows; first += groupRows)
        multiplyGroup<Layout>(compacted(a.someRows(first, std::min(groupRows, a.rows - first)), groupBuffer()), columns,
                              out.from(first, 0), first == 0 ? stored : StoredPanels(),
                              [&](size_t column) { return panelAt(column, first == 0); });
}

/// Calls `work(k, depth, column, width, target)` for each block of b.
template <typename Layout, typename Work>
void forEachBlock(size_t rows, size_t columns, const Destination& out, Work work) {
    for (size_t k = 0, depth = 0; k < rows; k += depth) {
        depth = Layout::depth(rows - k);
        const Destination target = k == 0 ? out : Destination::adding(out.data, out.stride);
        for (size_t column = 0, width = 0; column < columns; column += width) {
            width = evenChunk(columns - column, panelWidth, blockFloats / depth / panelWidth);
            work(k, depth, column, width, target.from(0, column));
        }
    }
}

}  // namespace lexiscope::kernels::LEXISCOPE_LEVEL

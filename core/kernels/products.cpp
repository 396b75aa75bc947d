// Blocked as in Goto and van de Geijn (2008): b is packed into panels that stay in the cache, and a tile of the
// product stays in registers while it runs down one panel.

#include "core/kernels/products.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/kernels/bfloat16.h"

namespace lexiscope::kernels {
namespace {

constexpr size_t panelWidth = 2 * lanes;
constexpr size_t tileRows = lanes == 16 ? 8 : 6;  // as many as the registers hold
constexpr size_t groupRows = 48;
constexpr size_t deepestBlock = 256;
constexpr size_t blockFloats = size_t{48} * 1024;  // under half of a small second-level cache

size_t ceilDiv(size_t total, size_t most) {
    return (total + most - 1) / most;
}

/// Returns the size of the next chunk, chosen so that all the remaining chunks are nearly equal.
size_t evenChunk(size_t left, size_t most) {
    return ceilDiv(left, ceilDiv(left, most));
}

struct Scratch {
    alignas(64) float block[blockFloats];
    alignas(64) float group[deepestBlock * groupRows];
};

Scratch& scratch() {
    thread_local std::vector<Scratch> own(1);
    return own.front();
}

/// Memory that will be needed next, which a tile prefetches a little at a time.
struct Ahead {
    const float* values;
    size_t step;
};

struct Singles {
    static Floats add(Floats sums, float a, Floats b) { return sums + a * b; }
};

template <typename Product, size_t Rows, size_t Vectors>
void tile(const View& a, const float* panel, size_t columns, const Destination& out, Ahead ahead) {
    Floats sums[Rows][Vectors]{};
    for (size_t row = 0; row < Rows; ++row) {
        for (size_t column = 0; column < Vectors * lanes; column += 16)
            __builtin_prefetch(out.data + row * out.stride + column, 1);
    }
    const size_t rowStride = a.rowStride;
    const size_t step = a.columnStride;
    const float* left = a.data;
#pragma GCC unroll 4
    for (const float* end = panel + a.columns * panelWidth; panel != end; panel += panelWidth) {
        for (size_t row = 0; row < Rows; ++row) {
            for (size_t v = 0; v < Vectors; ++v)
                sums[row][v] = Product::add(sums[row][v], left[row * rowStride], load(panel + v * lanes));
        }
        left += step;
        __builtin_prefetch(ahead.values, 0, 2);
        ahead.values += ahead.step;
    }
    const Destination to = out;
    const auto finish = [&](size_t v, auto at) {
#pragma GCC unroll 8
        for (size_t row = 0; row < Rows; ++row) {
            at.put(to.data + row * to.stride,
                   to.addend != nullptr ? sums[row][v] + at(to.addend + row * to.addendStride) : sums[row][v]);
        }
    };
    constexpr size_t last = Vectors - 1;
    if constexpr (last > 0) finish(0, Whole{0});
    if (columns == Vectors * lanes) return finish(last, Whole{last * lanes});
    finish(last, Partial{last * lanes, columns - last * lanes});
}

template <typename Product, size_t Vectors, size_t... Row>
constexpr auto tilesOf(std::index_sequence<Row...> /*rows*/) {
    return std::array{tile<Product, Row + 1, Vectors>...};
}

/// `b` has at most `panelWidth` columns. The rest of the panel becomes zeros.
void packPanel(const View& b, float* panel) {
    if (b.columnStride == 1 && b.columns == panelWidth) {
        for (size_t k = 0; k < b.rows; ++k) std::memcpy(panel + k * panelWidth, b.at(k, 0), sizeof(Floats[2]));
        return;
    }
    const size_t square = b.rowStride == 1 ? b.rows / lanes * lanes : 0;
    for (size_t column = 0; column < panelWidth; column += lanes) {
        const size_t count = std::min(lanes, b.columns - std::min(b.columns, column));
        for (size_t k = 0; k < square; k += lanes) {
            Floats rows[lanes];
            for (size_t i = 0; i < lanes; ++i) rows[i] = i < count ? load(b.at(k, column + i)) : Floats{};
            transpose(rows);
            for (size_t i = 0; i < lanes; ++i) store(panel + (k + i) * panelWidth + column, rows[i]);
        }
        for (size_t k = square; k < b.rows; ++k) {
            float* row = panel + k * panelWidth + column;
            store(row, b.columnStride == 1 && count == lanes ? load(b.at(k, column)) : Floats{});
            if (b.columnStride == 1 && count == lanes) continue;
            for (size_t i = 0; i < count; ++i) row[i] = *b.at(k, column + i);
        }
    }
}

/// Copies a transposed operand, which would otherwise touch a new cache line at every step, in the same few sets.
View compacted(const View& a, float* group) {
    if (a.columnStride == 1) return a;
    for (size_t k = 0; k < a.columns; ++k)
        sweep(a.rows, [&](auto at) { at.put(group + k * groupRows, at(a.at(0, k))); });
    return {group, a.rows, a.columns, 1, groupRows};
}

/// `panelAt(column, firstUse)` returns the packed panel that starts at a column. If panels come from main memory,
/// `panelStride` is the distance between them, for prefetching.
template <typename Product, typename PanelAt>
void multiplyBlock(const View& a, size_t columns, const Destination& out, size_t panelStride, PanelAt panelAt) {
    static constexpr auto narrow = tilesOf<Product, 1>(std::make_index_sequence<tileRows>());
    static constexpr auto wide = tilesOf<Product, 2>(std::make_index_sequence<tileRows>());
    for (size_t first = 0; first < a.rows; first += groupRows) {
        const View group = compacted(a.someRows(first, std::min(groupRows, a.rows - first)), scratch().group);
        for (size_t column = 0; column < columns; column += panelWidth) {
            const size_t width = std::min(panelWidth, columns - column);
            const float* panel = panelAt(column, first == 0);
            const size_t tiles = ceilDiv(group.rows, tileRows);
            const bool fetches = first == 0 && panelStride > 0 && column + panelWidth < columns;
            Ahead ahead{fetches ? panel + panelStride : panel, fetches ? std::min<size_t>(panelWidth / tiles, 16) : 0};
            for (size_t row = 0, count = 0; row < group.rows; row += count) {
                const size_t left = group.rows - row;
                count = left >= 2 * tileRows ? tileRows : left > tileRows ? left / 2 : left;
                (width > lanes ? wide : narrow)[count - 1](group.someRows(row, count), panel, width,
                                                           out.from(first + row, column), ahead);
                ahead.values += ahead.step * group.columns;
            }
        }
    }
}

/// Calls `work(k, depth, column, width, target)` for each block of b.
template <typename Work>
void forEachBlock(size_t rows, size_t columns, const Destination& out, Work work) {
    for (size_t k = 0, depth = 0; k < rows; k += depth) {
        depth = evenChunk(rows - k, deepestBlock);
        const Destination target = k == 0 ? out : Destination::adding(out.data, out.stride);
        for (size_t column = 0, width = 0; column < columns; column += width) {
            const size_t panels = evenChunk(ceilDiv(columns - column, panelWidth), blockFloats / depth / panelWidth);
            width = std::min(columns - column, panels * panelWidth);
            work(k, depth, column, width, target.from(0, column));
        }
    }
}

/// Multiplies by dot products, for an `a` with so few rows that packing b would cost more than the product.
void multiplyByDots(const View& a, const View& b, const Destination& out) {
    constexpr size_t together = 4;
    for (size_t column = 0; column < b.columns; column += together) {
        const size_t count = std::min(together, b.columns - column);
        for (size_t row = 0; row < a.rows; ++row) {
            Floats sums[together]{};
            const auto add = [&](auto at) {
                for (size_t i = 0; i < together; ++i)
                    sums[i] += at(a.at(row, 0)) * at(b.at(0, column + std::min(i, count - 1)));
            };
            sweep(a.columns, add);
            const Floats dots = sumEach<together>(sums);
            const Destination to = out.from(row, column);
            for (size_t i = 0; i < count; ++i) to.data[i] = dots[i] + (to.addend != nullptr ? to.addend[i] : 0);
        }
    }
}

template <typename Product>
void multiplyInBlocks(const View& a, const View& b, const Destination& out) {
    float* block = scratch().block;
    forEachBlock(
        b.rows, b.columns, out, [&](size_t k, size_t depth, size_t first, size_t width, const Destination& target) {
            multiplyBlock<Product>(a.someColumns(k, depth), width, target, 0, [&](size_t column, bool firstUse) {
                float* panel = block + column * depth;
                if (firstUse)
                    packPanel(b.someRows(k, depth).someColumns(first + column, std::min(panelWidth, width - column)),
                              panel);
                return panel;
            });
        });
}

thread_local bool roundsProducts = false;

#if defined(__AVX512F__)
struct Pairs {
    static Floats add(Floats sums, float a, Floats b) { return addPairProducts(sums, a, b); }
};

/// Multiplies in bfloat16. Operands are rounded a block at a time, so that each block is still cached when read.
void multiplyRounded(const View& a, const View& b, const Destination& out) {
    constexpr size_t mostRows = 16 * groupRows;
    constexpr size_t mostColumns = 8 * panelWidth;
    thread_local std::vector<float> left(mostRows * deepestBlock + lanes);
    thread_local std::vector<float> right(mostColumns * deepestBlock + lanes);
    for (size_t k = 0, depth = 0; k < a.columns; k += depth) {
        depth = std::min(a.columns - k, 2 * evenChunk(ceilDiv(a.columns - k, 2), deepestBlock));
        const Destination target = k == 0 ? out : Destination::adding(out.data, out.stride);
        for (size_t row = 0, rows = 0; row < a.rows; row += rows) {
            rows = evenChunk(a.rows - row, mostRows);
            const View part = paired(a.someRows(row, rows).someColumns(k, depth), left.data());
            for (size_t column = 0; column < b.columns; column += mostColumns) {
                const View other = b.someRows(k, depth).someColumns(column, std::min(mostColumns, b.columns - column));
                multiplyInBlocks<Pairs>(part, paired(other.transposed(), right.data()).transposed(),
                                        target.from(row, column));
            }
        }
    }
}
#endif

}  // namespace

bool hasBfloat16() {
#if defined(__AVX512F__)
    return __builtin_cpu_supports("avx512bf16") != 0;
#else
    return false;
#endif
}

void setBfloat16Matmul(bool rounds) {
    roundsProducts = rounds && hasBfloat16();
}

void matmul(const View& a, const View& b, const Destination& out) {
    if (a.columns == 0 || (a.rows < 4 && a.columnStride == 1 && b.rowStride == 1)) return multiplyByDots(a, b, out);
#if defined(__AVX512F__)
    // In a smaller product, the rounding costs what it saves.
    if (std::min({a.rows, a.columns, b.columns}) >= 48 && roundsProducts) return multiplyRounded(a, b, out);
#endif
    multiplyInBlocks<Singles>(a, b, out);
}

size_t packedSize(size_t rows, size_t columns) {
    return rows * ceilDiv(columns, panelWidth) * panelWidth;
}

void pack(const View& b, float* packed) {
    for (size_t column = 0; column < b.columns; column += panelWidth)
        packPanel(b.someColumns(column, std::min(panelWidth, b.columns - column)), packed + column * b.rows);
}

void matmulPacked(const View& a, const float* packed, size_t columns, const Destination& out) {
    forEachBlock(a.columns, columns, out,
                 [&](size_t k, size_t depth, size_t first, size_t width, const Destination& target) {
                     multiplyBlock<Singles>(
                         a.someColumns(k, depth), width, target, panelWidth * a.columns,
                         [&](size_t column, bool) { return packed + (first + column) * a.columns + k * panelWidth; });
                 });
}

void addMatmulPackedTransposed(const View& a, const float* packed, size_t rows, float* out) {
    for (size_t column = 0; column < a.columns; column += panelWidth) {
        const size_t count = std::min(panelWidth, a.columns - column);
        matmul(a.someColumns(column, count), View{packed + column * rows, rows, count, panelWidth}.transposed(),
               Destination::adding(out, rows));
    }
}

void unpackColumn(const float* packed, size_t rows, size_t column, float* out) {
    const float* panel = packed + column / panelWidth * panelWidth * rows;
    for (size_t k = 0; k < rows; ++k) out[k] = panel[k * panelWidth + column % panelWidth];
}

}  // namespace lexiscope::kernels

#include "core/kernels/products.h"

#include "core/kernels/tiles.h"

namespace lexiscope::kernels {
namespace {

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

/// Multiplies one row by adding up the rows of b, which need no packing for that.
void multiplyByRows(const View& a, const View& b, const Destination& out) {
    constexpr size_t together = 8;
    const auto sumOf = [&]<size_t Count>(size_t column, std::integral_constant<size_t, Count>, auto accessor) {
        Floats sums[Count]{};
        for (size_t k = 0; k < b.rows; ++k) {
            for (size_t i = 0; i < Count; ++i) sums[i] += *a.at(0, k) * accessor(b.at(k, column + i * lanes));
        }
        for (size_t i = 0; i < Count; ++i)
            accessor.put(out.data + column + i * lanes,
                         out.addend != nullptr ? sums[i] + accessor(out.addend + column + i * lanes) : sums[i]);
    };
    size_t column = 0;
    for (; column + together * lanes <= b.columns; column += together * lanes)
        sumOf(column, std::integral_constant<size_t, together>(), Whole{0});
    for (; column + 2 * lanes <= b.columns; column += 2 * lanes)
        sumOf(column, std::integral_constant<size_t, 2>(), Whole{0});
    sweep(b.columns - column, [&](auto at) { sumOf(column, std::integral_constant<size_t, 1>(), at); });
}

template <typename Layout>
void multiplyInBlocks(const View& a, const View& b, const Destination& out) {
    float* block = scratch().block;
    forEachBlock<Layout>(
        b.rows, b.columns, out, [&](size_t k, size_t depth, size_t first, size_t width, const Destination& target) {
            multiplyBlock<Layout>(a.someColumns(k, depth), width, target, {}, [&](size_t column, bool firstUse) {
                float* panel = block + column * depth;
                if (firstUse)
                    packPanel(b.someRows(k, depth).someColumns(first + column, std::min(panelWidth, width - column)),
                              panel);
                return reinterpret_cast<const char*>(panel);
            });
        });
}

thread_local bool roundsProducts = false;

#if defined(__AVX512F__)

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
    if (a.rows == 1 && b.columnStride == 1 && b.columns <= 256) return multiplyByRows(a, b, out);
#if defined(__AVX512F__)
    // In a smaller product, the rounding costs what it saves.
    if (std::min({a.rows, a.columns, b.columns}) >= 48 && roundsProducts) return multiplyRounded(a, b, out);
#endif
    multiplyInBlocks<Singles>(a, b, out);
}

}  // namespace lexiscope::kernels

#include "core/kernels/products.h"

#include "core/kernels/precision.h"
#include "core/kernels/simd/pairs.h"

namespace lexiscope::kernels::LEXISCOPE_LEVEL {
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

void multiplyInBlocks(const View& a, const View& b, const Destination& out) {
    float* block = blockBuffer();
    forEachBlock<Singles>(
        b.rows, b.columns, out, [&](size_t k, size_t depth, size_t first, size_t width, const Destination& target) {
            multiplyBlock<Singles>(a.someColumns(k, depth), width, target, {}, [&](size_t column, bool firstUse) {
                float* panel = block + column * depth;
                if (firstUse)
                    packPanel(b.someRows(k, depth).someColumns(first + column, std::min(panelWidth, width - column)),
                              panel);
                return reinterpret_cast<const char*>(panel);
            });
        });
}

/// Multiplies operands that have at most 2 · `deepestBlock` numbers in common. Each group of `a` and each panel of `b`
/// is rounded just before its first use, so that it is still in the cache then.
template <typename Layout>
void multiplySliceInPairs(const View& a, const View& b, const Destination& out) {
    constexpr size_t mostGroups = 16;
    float* const left = threadBuffer(Buffer::Left, mostGroups * groupRows * (deepestBlock + 1) + lanes);
    const size_t pairs = ceilDiv(a.columns, 2);
    const size_t panelFloats = pairs * panelWidth + scaleBytes<Layout> / sizeof(float);
    float* const block = blockBuffer();
    View groups[mostGroups]{};
    for (size_t top = 0, rows = 0; top < a.rows; top += rows) {
        rows = evenChunk(a.rows - top, groupRows, mostGroups);
        for (size_t first = 0, width = 0; first < b.columns; first += width) {
            width = evenChunk(b.columns - first, panelWidth, blockFloats / panelFloats);
            for (size_t row = 0; row < rows; row += groupRows) {
                View& group = groups[row / groupRows];
                // With a single block, no group is read again, and all can take turns in one place.
                float* const room = left + (width < b.columns ? row * (pairs + 1) : 0);
                if (first == 0)
                    group = pairedGroup<Layout>(a.someRows(top + row, std::min(groupRows, rows - row)), room);
                multiplyGroup<Layout>(group, width, out.from(top + row, first), {}, [&](size_t column) {
                    float* panel = block + column / panelWidth * panelFloats;
                    if (row == 0)
                        packPairedPanel<Layout>(b.someColumns(first + column, std::min(panelWidth, width - column)),
                                                panel);
                    return reinterpret_cast<const char*>(panel);
                });
            }
        }
    }
}

template <typename Layout>
void multiplyInPairs(const View& a, const View& b, const Destination& out) {
    for (size_t k = 0, depth = 0; k < a.columns; k += depth) {
        depth = evenChunk(a.columns - k, 2, deepestBlock);
        multiplySliceInPairs<Layout>(a.someColumns(k, depth), b.someRows(k, depth),
                                     k == 0 ? out : Destination::adding(out.data, out.stride));
    }
}

}  // namespace

void matmul(const View& a, const View& b, const Destination& out) {
    if (a.columns == 0 || (a.rows < 4 && a.columnStride == 1 && b.rowStride == 1)) return multiplyByDots(a, b, out);
    if (a.rows == 1 && b.columnStride == 1 && b.columns <= 256) return multiplyByRows(a, b, out);
    const bool isLarge = a.rows >= largeProductSize && a.columns >= largeProductSize && b.columns >= largeProductSize;
    const Precision precision = isLarge ? matmulPrecision() : Precision::Float32;
#if defined(LEXISCOPE_BFLOAT16_PAIRS)
    if (precision == Precision::Bfloat16) return multiplyInPairs<Bfloat16Pairs>(a, b, out);
#endif
    precision == Precision::Int16 ? multiplyInPairs<Int16Pairs>(a, b, out) : multiplyInBlocks(a, b, out);
}

}  // namespace lexiscope::kernels::LEXISCOPE_LEVEL

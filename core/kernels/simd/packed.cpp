#include "core/kernels/packed.h"

#include <type_traits>

#include "core/kernels/precision.h"
#include "core/kernels/simd/layouts.h"
#include "core/kernels/simd/pairs.h"

namespace lexiscope::kernels::LEXISCOPE_LEVEL {
namespace {

template <typename Work>
auto withLayout(Format format, Work work) {
    if (format == Format::Float16) return work(Float16s());
    if (format == Format::Bfloat16) return work(Bfloat16s());
    return format == Format::Int8 ? work(Int8s()) : work(Singles());
}

/// Multiplies one row by several whole panels at once. This is all that generating a token does, and it is limited by
/// the memory: each panel is read from end to end, and there are enough sums to hide the latency of an addition.
template <typename Layout, size_t Panels>
void multiplyRow(const View& a, const char* panels, const Destination& out) {
    const size_t stride = Layout::bytes(a.columns);
    const float* left = a.data;
    const float* addend = out.addend;
    for (size_t k = 0, depth = 0; k < a.columns; k += depth, addend = out.data) {
        depth = Layout::depth(a.columns - k);
        const char* block = panels + Layout::bytes(k);
        Floats sums[2 * Panels]{};
        downBlock<Layout>(
            block, depth, [&](const char* rows, size_t row) __attribute__((always_inline)) {
#pragma GCC unroll 8
                for (size_t i = 0; i < 2 * Panels; ++i)
                    sums[i] = Layout::add(sums[i], *left, Layout::weights(rows + i / 2 * stride, row, i % 2));
                left += a.columnStride;
                // With so few bytes for each multiplication, the processor's own prefetching falls behind.
                for (size_t i = 0; Layout::isScaled && row * Layout::rowBytes % 64 == 0 && i < Panels; ++i)
                    __builtin_prefetch(rows + (Panels + i) * stride + row * Layout::rowBytes, 0, 2);
            });
#pragma GCC unroll 8
        for (size_t i = 0; i < 2 * Panels; ++i)
            store(out.data + i * lanes, blockTotal<Layout>(addend != nullptr ? load(addend + i * lanes) : Floats{},
                                                           sums[i], block + i / 2 * stride, i % 2));
    }
}

/// A block of a narrow layout after widening. Its sums are the same to the last bit, since any scales are still apart.
template <typename Narrow>
struct Widened : Singles {
    static constexpr bool isScaled = Narrow::isScaled;
};

/// Widens each panel once for all rows of `a`, which pays if several tiles will read it.
template <typename Layout>
void multiplyWidened(const View& a, size_t columns, const Destination& out, const StoredPanels& stored) {
    auto* const room = reinterpret_cast<Floats*>(threadBuffer(Buffer::Block, 2 * blockFloats));
    const size_t size = scaleBytes<Layout> / sizeof(Floats) + 2 * a.columns;
    multiplyBlock<Widened<Layout>>(a, columns, out, stored, [&](size_t column, bool firstUse) {
        Floats* panel = room + (a.rows > groupRows ? column / panelWidth * size : 0);
        const char* block = stored.first + column / panelWidth * stored.stride;
        if (firstUse) {
            std::memcpy(panel, block, scaleBytes<Layout>);
            Floats* next = panel + scaleBytes<Layout> / sizeof(Floats);
            downBlock<Layout>(block, a.columns, [&](const char* rows, size_t row) {
                for (size_t v = 0; v < 2; ++v) *next++ = Layout::weights(rows, row, v);
            });
        }
        return reinterpret_cast<const char*>(panel);
    });
}

template <typename Layout>
void multiplyPacked(const View& a, const char* panels, size_t columns, Destination out) {
    const size_t stride = Layout::bytes(a.columns);
    constexpr size_t together = std::min<size_t>(4, 64 / panelWidth);
    for (; a.rows == 1 && columns >= together * panelWidth; columns -= together * panelWidth) {
        multiplyRow<Layout, together>(a, panels, out);
        panels += together * stride;
        out = out.from(0, together * panelWidth);
    }
    forEachBlock<Layout>(
        a.columns, columns, out, [&](size_t k, size_t depth, size_t first, size_t width, const Destination& target) {
            const StoredPanels stored{panels + first / panelWidth * stride + Layout::bytes(k), stride,
                                      Layout::rowBytes};
            if constexpr (Layout::rowBytes < Singles::rowBytes) {
                if (a.rows > 2 * tileRows)
                    return multiplyWidened<Layout>(a.someColumns(k, depth), width, target, stored);
            }
            multiplyBlock<Layout>(a.someColumns(k, depth), width, target, stored,
                                  [&](size_t column, bool) { return stored.first + column / panelWidth * stride; });
        });
}

/// Widens a block of one panel to rows of floats that lie `stride` apart.
template <typename Layout>
void unpackBlock(const char* block, size_t depth, float* to, size_t stride) {
    downBlock<Layout>(block, depth, [&](const char* rows, size_t row) {
        for (size_t v = 0; v < 2; ++v)
            store(to + v * lanes, blockTotal<Layout>(Floats{}, Layout::weights(rows, row, v), block, v));
        to += stride;
    });
}

}  // namespace

size_t packedBytes(Format format, size_t rows, size_t columns) {
    return ceilDiv(columns, panelWidth) *
           withLayout(format, [&]<typename Layout>(Layout) { return Layout::bytes(rows); });
}

void pack(const View& b, Format format, char* to) {
    withLayout(format, [&]<typename Layout>(Layout) {
        constexpr bool narrows = !std::is_same_v<Layout, Singles>;
        float* const panel = narrows ? threadBuffer(Buffer::Block, b.rows * panelWidth) : nullptr;
        for (size_t column = 0; column < b.columns; column += panelWidth, to += Layout::bytes(b.rows)) {
            packPanel(b.someColumns(column, std::min(panelWidth, b.columns - column)),
                      narrows ? panel : reinterpret_cast<float*>(to));
            if constexpr (narrows) Layout::write(panel, b.rows, to);
        }
    });
}

void matmulPacked(const View& a, const Packed& b, const Destination& out) {
#if defined(LEXISCOPE_BFLOAT16_PAIRS)
    if (b.format == Format::Bfloat16 && (b.rounds ? hasBfloat16() : matmulPrecision() == Precision::Bfloat16)) {
        constexpr size_t mostRows = 8 * groupRows;
        const size_t pairs = ceilDiv(a.columns, 2);
        float* const left = threadBuffer(Buffer::Left, std::min(mostRows, a.rows) * pairs + lanes);
        for (size_t row = 0; row < a.rows; row += mostRows) {
            const View part = a.someRows(row, std::min(mostRows, a.rows - row));
            pairAlongRows<Bfloat16Pairs>(part, left, pairs);
            multiplyPacked<Bfloat16Pairs>({left, part.rows, pairs}, b.data, b.columns, out.from(row, 0));
        }
        return;
    }
#endif
    withLayout(b.format, [&]<typename Layout>(Layout) { multiplyPacked<Layout>(a, b.data, b.columns, out); });
}

void matmulTransposed(const View& a, const Packed& b, const Destination& out) {
    constexpr size_t stride = deepestBlock + 16;  // A power of two would crowd a column into a few sets of the cache.
    float* const floats = threadBuffer(Buffer::Unpacked, deepestBlock * stride);
    withLayout(b.format, [&]<typename Layout>(Layout) {
        for (size_t first = 0, width = 0; first < b.columns; first += width) {
            width = evenChunk(b.columns - first, panelWidth, deepestBlock / panelWidth);
            const Destination target = first == 0 ? out : Destination::adding(out.data, out.stride);
            for (size_t k = 0, depth = 0; k < b.rows; k += depth) {
                depth = Layout::depth(b.rows - k);
                for (size_t column = 0; column < width; column += panelWidth)
                    unpackBlock<Layout>(
                        b.data + (first + column) / panelWidth * Layout::bytes(b.rows) + Layout::bytes(k), depth,
                        floats + column, stride);
                matmul(a.someColumns(first, width), View{floats, depth, width, stride}.transposed(), target.from(0, k));
            }
        }
    });
}

void unpackColumn(const Packed& b, size_t column, float* out) {
    withLayout(b.format, [&]<typename Layout>(Layout) {
        float* floats = blockBuffer();
        for (size_t k = 0, depth = 0; k < b.rows; k += depth) {
            depth = Layout::depth(b.rows - k);
            unpackBlock<Layout>(b.data + column / panelWidth * Layout::bytes(b.rows) + Layout::bytes(k), depth, floats,
                                panelWidth);
            for (size_t row = 0; row < depth; ++row) out[k + row] = floats[row * panelWidth + column % panelWidth];
        }
    });
}

void widen(Format format, const char* from, size_t count, float* to) {
    if (format == Format::Float32) return static_cast<void>(std::memcpy(to, from, count * sizeof(float)));
    const auto widened = [format](const char* halves) {
        return format == Format::Float16 ? widenFloat16(halves) : widenBfloat16(halves);
    };
    size_t i = 0;
    for (; i + lanes <= count; i += lanes) store(to + i, widened(from + 2 * i));
    char rest[sizeof(Words16)]{};
    std::copy(from + 2 * i, from + 2 * count, rest);
    Partial{i, count - i}.put(to, widened(rest));
}

}  // namespace lexiscope::kernels::LEXISCOPE_LEVEL

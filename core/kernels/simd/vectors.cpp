#include "core/kernels/buffers.h"
#include "core/kernels/kernels.h"
#include "core/kernels/simd/simd.h"

namespace lexiscope::kernels::LEXISCOPE_LEVEL {

float dot(const float* a, const float* b, size_t size) {
    Floats partial{};
    size_t i = 0;
    for (; i + lanes <= size; i += lanes) partial += load(a + i) * load(b + i);
    float total = sum(partial);
    for (; i < size; ++i) total += a[i] * b[i];
    return total;
}

size_t argmax(const float* x, size_t size) {
    Floats highest = Floats{} + x[0];
    sweep(size, [&](auto at) { highest = at(x, x[0]) > highest ? at(x, x[0]) : highest; });
    const float largest = greatestLane(highest)[0];
    size_t index = 0;
    while (x[index] < largest) ++index;
    return index;
}

void addScaled(float* y, float scale, const float* x, size_t size) {
    for (size_t i = 0; i < size; ++i) y[i] += scale * x[i];
}

void dotByteRows(const int16_t* query, const int8_t* rows, size_t count, size_t size, float* out) {
#if defined(__ARM_FEATURE_DOTPROD)
    // SDOT multiplies only bytes, so the query is split into two: query = 256 · high + low.
    auto* const low = reinterpret_cast<int8_t*>(threadBuffer(Buffer::Left, size));
    int8_t* const high = low + size;
    for (size_t i = 0; i < size; ++i) {
        low[i] = static_cast<int8_t>(query[i]);
        high[i] = static_cast<int8_t>((query[i] - low[i]) / 256);
    }
#endif
    for (size_t r = 0; r < count; ++r) {
        const int8_t* row = rows + r * size;
        int32_t total = 0;
        size_t i = 0;
#if defined(__ARM_FEATURE_DOTPROD)
        int32x4_t lows{};
        int32x4_t highs{};
        for (; i + 16 <= size; i += 16) {
            lows = vdotq_s32(lows, vld1q_s8(low + i), vld1q_s8(row + i));
            highs = vdotq_s32(highs, vld1q_s8(high + i), vld1q_s8(row + i));
        }
        total = vaddvq_s32(256 * highs + lows);
#endif
        for (; i < size; ++i) total += query[i] * static_cast<int16_t>(row[i]);
        out[r] = static_cast<float>(total);
    }
}

}  // namespace lexiscope::kernels::LEXISCOPE_LEVEL

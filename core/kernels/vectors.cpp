#include "core/kernels/kernels.h"
#include "core/kernels/simd.h"

namespace lexiscope::kernels {

const char* instructionSet() {
    return lanes == 16 ? "x86-64-v4" : lanes == 8 ? "x86-64-v3" : "baseline";
}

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
    for (size_t r = 0; r < count; ++r) {
        const int8_t* row = rows + r * size;
        int32_t total = 0;
        for (size_t i = 0; i < size; ++i) total += query[i] * static_cast<int16_t>(row[i]);
        out[r] = static_cast<float>(total);
    }
}

}  // namespace lexiscope::kernels

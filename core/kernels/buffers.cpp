#include "core/kernels/buffers.h"

#include <array>
#include <vector>

#include "core/base/per_thread.h"

namespace lexiscope::kernels {

float* threadBuffer(Buffer buffer, size_t floats) {
    constexpr size_t lineFloats = 16;
    struct alignas(64) Line {
        std::array<float, lineFloats> values;
    };
    static PerThread<std::array<std::vector<Line>, 4>> buffers;
    std::vector<Line>& lines = buffers.localData()[static_cast<size_t>(buffer)];
    if (const size_t needed = floats / lineFloats + 1; lines.size() < needed) lines.resize(needed);
    return reinterpret_cast<float*>(lines.data());
}

}  // namespace lexiscope::kernels

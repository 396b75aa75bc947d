#include "core/nn/rotary.h"

#include <cmath>
#include <utility>

#include "core/kernels/neural.h"
#include "core/nn/shapes.h"

namespace lexiscope::nn {

Value rotaryAngles(Tape& tape, std::span<const float> frequencies, size_t first, size_t count) {
    Value angles = tape.make(count, 2 * frequencies.size());
    for (size_t row = 0; row < count; ++row) {
        for (size_t pair = 0; pair < frequencies.size(); ++pair) {
            const float angle = static_cast<float>(first + row) * frequencies[pair];
            angles.row(row)[pair] = std::cos(angle);
            angles.row(row)[frequencies.size() + pair] = std::sin(angle);
        }
    }
    return angles;
}

Value rotate(const Value& x, const Value& angles, size_t headSize, const Sequences& sequences) {
    requireSameRows("rotate", x, sequences);
    requireShapes("rotate", headSize > 0 && angles.columns() <= headSize && x.columns() % headSize == 0, x, angles);
    for (size_t start = 0; const size_t end : sequences)
        requireShapes("rotate", end - std::exchange(start, end) <= angles.rows(), x, angles);
    const auto turn = [=, width = x.columns()](float* rows, float direction) {
        for (size_t row = 0; const size_t end : sequences) {
            for (size_t position = 0; row < end; ++row, ++position) {
                for (size_t head = 0; head < width; head += headSize)
                    kernels::rotatePairs(rows + row * width + head, angles.row(position), direction,
                                         angles.columns() / 2);
            }
        }
    };
    const Value result = x.tape().constant(x.values(), x.rows());
    turn(result.data(), 1);
    return x.tape().record(result, [=] {
        turn(result.gradient(), -1);
        x.takeGradientOf(result);
    });
}

}  // namespace lexiscope::nn

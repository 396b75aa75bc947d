#include "core/nn/regularisers.h"

#include <algorithm>

#include "core/nn/shapes.h"

namespace lexiscope::nn {
namespace {

/// `mask(from, to, seed)` is applied to a row in the forward pass, and to its gradient in the backward pass.
template <typename Mask>
Value maskedByOwner(std::string_view operation, const Value& x, float rate, const Indices& owners, Mask mask) {
    requireSameRows(operation, x, owners);
    if (rate == 0 || !x.tape().isTraining()) return x;
    const Value result = x.tape().make(x.rows(), x.columns());
    const auto apply = [=, size = x.columns(), random = Random(x.tape().random.next())](const float* from, float* to) {
        for (size_t row = 0; row < owners.size(); ++row)
            mask(from + row * size, to + row * size, static_cast<uint32_t>(random.fork(owners[row]).next()));
    };
    apply(x.data(), result.data());
    return x.tape().record(result, [=] {
        apply(result.gradient(), result.gradient());
        x.takeGradientOf(result);
    });
}

}  // namespace

Value lockedDropout(const Value& x, float rate, const Indices& owners) {
    return maskedByOwner("lockedDropout", x, rate, owners,
                         [rate, size = x.columns()](const float* from, float* to, uint32_t seed) {
                             kernels::dropout(from, to, size, rate, seed);
                         });
}

Value rowDropout(const Value& x, float rate, const Indices& owners) {
    return maskedByOwner("rowDropout", x, rate, owners,
                         [rate, size = x.columns()](const float* from, float* to, uint32_t seed) {
                             const float factor = Random(seed).uniform() < rate ? 0 : 1 / (1 - rate);
                             std::transform(from, from + size, to, [factor](float value) { return factor * value; });
                         });
}

Value addL2Penalty(const Value& x, float weight, const Value& small) {
    if (weight == 0 || !x.tape().isTraining()) return x;
    const Value result = x.tape().constant(x.values(), x.rows());
    return x.tape().record(result, [=] {
        x.takeGradientOf(result);
        kernels::addScaled(small.gradient(), 2 * weight, small.data(), small.size());
    });
}

}  // namespace lexiscope::nn

#include "tests/support/differences.h"

#include <numeric>

namespace lexiscope::test {

double worstGradientError(nn::Parameters& parameters, const std::function<nn::Value(nn::Tape&)>& losses) {
    nn::Gradients gradients(parameters);
    nn::Tape tape(parameters, gradients);
    tape.backward(losses(tape));
    const auto total = [&] {
        nn::Gradients unused(parameters);
        nn::Tape again(parameters, unused);
        const nn::Value result = losses(again);
        return std::accumulate(result.data(), result.data() + result.size(), 0.0);
    };
    double worst = 0;
    for (size_t index = 0; index < parameters.entries().size(); ++index) {
        if (parameters[{index}].isBorrowed) continue;
        const nn::Value value = tape({index});
        const std::span gradient(value.gradient(), value.size());
        const auto steepest = std::ranges::max_element(gradient, {}, [](float each) { return std::abs(each); });
        Random random(index);
        for (size_t turn = 0; turn < std::min<size_t>(60, value.size()); ++turn) {
            const size_t place = value.size() <= 60 ? turn
                                 : turn == 0        ? steepest - gradient.begin()
                                                    : random.below(value.size());
            constexpr float step = 0.01F;
            float& weight = parameters.writable({index})[place];
            const float usual = std::exchange(weight, weight + step);
            const double above = total();
            weight = usual - step;
            const double slope = (above - total()) / (2 * step);
            weight = usual;
            const double error = std::abs(slope - gradient[place]) / std::max(0.1F, std::abs(*steepest));
            worst = error <= worst ? worst : error;  // keeps a NaN
        }
    }
    return worst;
}

}  // namespace lexiscope::test

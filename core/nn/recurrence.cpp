#include "core/nn/recurrence.h"

#include <algorithm>
#include <numeric>

#include "core/kernels/packed.h"
#include "core/kernels/precision.h"
#include "core/nn/shapes.h"

namespace lexiscope::nn {
namespace {

/// Multiplies by the same matrix at each time step, and packs that matrix once if the batch is large enough.
class StepProduct {
public:
    StepProduct(Tape& tape, const kernels::View& right, size_t sequences) : right_(right) {
        if (sequences < 4) return;
        const bool isLarge = std::min(right.rows, right.columns) >= kernels::largeProductSize;
        if (isLarge && kernels::matmulPrecision() == kernels::Precision::Bfloat16) format_ = kernels::Format::Bfloat16;
        packed_ = tape.make(1, kernels::packedBytes(format_, right.rows, right.columns) / sizeof(float));
        kernels::pack(right, format_, bytes());
    }

    void operator()(const float* left, size_t count, const kernels::Destination& out) const {
        const kernels::View rows{left, count, right_.rows};
        if (!packed_) return kernels::matmul(rows, right_, out);
        kernels::matmulPacked(rows, kernels::Packed{bytes(), format_, right_.rows, right_.columns}, out);
    }

private:
    char* bytes() const { return reinterpret_cast<char*>(packed_.data()); }

    kernels::View right_;
    kernels::Format format_ = kernels::Format::Float32;
    Value packed_;
};

/// The rows of one time step. A history is a matrix of the initial states followed by the states after each step.
struct TimeStep {
    size_t first;
    size_t count;
    size_t before;  ///< The rows of the previous and the new states in a history.
    size_t after;
};

std::vector<TimeStep> timeStepsOf(const BatchSizes& steps) {
    std::vector<TimeStep> timeSteps;
    for (size_t first = 0; const size_t count : steps) {
        timeSteps.push_back({first, count, timeSteps.empty() ? 0 : timeSteps.back().after, steps.front() + first});
        first += count;
    }
    return timeSteps;
}

/// Checks the size of a recurrent state, and fills an empty one with zeros.
void requireStateOf(std::string_view operation, Vector& state, size_t sequences, size_t size) {
    requireShapes(operation, state.empty() || state.size() == sequences * size, {1, state.size()}, {sequences, size});
    state.resize(sequences * size);
}

Value historyFrom(const float* state, const Value& inputs, const BatchSizes& steps, size_t size) {
    Value history = inputs.tape().make(steps.front() + inputs.rows(), size);
    std::copy_n(state, steps.front() * size, history.data());
    return history;
}

/// Copies out the state in which each sequence ends.
void keepLast(const Value& history, const BatchSizes& steps, float* state) {
    const std::vector<TimeStep> timeSteps = timeStepsOf(steps);
    for (size_t step = steps.size(), done = 0; step-- > 0; done = steps[step])
        std::copy(history.row(timeSteps[step].after + done), history.row(timeSteps[step].after + steps[step]),
                  state + done * history.columns());
}

/// Unrolls an Elman or LSTM layer through time. `step(now)` turns the pre-activations `sums` into the next rows of the
/// `hidden` history. `makeBackward(result)` returns the function that replaces a step's sums with their gradients.
template <typename Step, typename MakeBackward>
Value unroll(const Value& inputs, const Value& weights, const BatchSizes& steps, const Value& sums, const Value& hidden,
             Step step, MakeBackward makeBackward) {
    Tape& tape = inputs.tape();
    const size_t sequences = steps.front();
    const size_t width = hidden.columns();
    const std::vector<TimeStep> timeSteps = timeStepsOf(steps);
    const StepProduct forward(tape, weights.view().transposed(), sequences);
    for (const TimeStep& now : timeSteps) {
        forward(hidden.row(now.before), now.count,
                {sums.row(now.first), sums.columns(), inputs.row(now.first), sums.columns()});
        step(now);
    }
    const Value result = tape.constant({hidden.row(sequences), inputs.rows() * width}, inputs.rows());
    return tape.record(result, [=] {
        const StepProduct back(inputs.tape(), weights.view(), sequences);
        const auto stepBack = makeBackward(result);
        const Value before = inputs.tape().make(inputs.rows(), width);
        for (size_t left = timeSteps.size(); left > 0; --left) {
            const auto* now = &timeSteps[left - 1];
            stepBack(*now);
            std::copy_n(hidden.row(now->before), now->count * width, before.row(now->first));
            if (now->first > 0)
                back(sums.row(now->first), now->count,
                     kernels::Destination::adding(result.gradient(now->before - sequences, now->count), width));
        }
        kernels::matmul(sums.view().transposed(), before.view(), weights.gradientDestination());
        kernels::addScaled(inputs.gradient(), 1, sums.data(), sums.size());
    });
}

}  // namespace

Value elman(const Value& inputs, const Value& weights, size_t sequences, Vector& state) {
    const size_t size = weights.columns();
    requireShapes("elman", weights.rows() == size && inputs.columns() == size, inputs, weights);
    requireShapes("elman", inputs.rows() % sequences == 0, inputs, {sequences, size});
    requireStateOf("elman", state, sequences, size);
    const BatchSizes steps(inputs.rows() / sequences, sequences);

    const Value sums = inputs.tape().make(inputs.rows(), size);
    const Value hidden = historyFrom(state.data(), inputs, steps, size);
    Value result = unroll(
        inputs, weights, steps, sums, hidden,
        [&](const TimeStep& now) {
            kernels::activate(Activation::Tanh, sums.row(now.first), hidden.row(now.after), now.count * size);
        },
        [=](const Value& states) {
            return [=](const TimeStep& now) {
                float* gradient = states.gradient(now.first, now.count);
                kernels::activateBackward(Activation::Tanh, sums.row(now.first), gradient, now.count * size);
                std::copy_n(gradient, now.count * size, sums.row(now.first));
            };
        });
    keepLast(hidden, steps, state.data());
    return result;
}

Value lstm(const Value& inputs, const Value& weights, size_t sequences, Vector& state) {
    return lstm(inputs, {weights}, BatchSizes(inputs.rows() / sequences, sequences), state);
}

Value lstm(const Value& inputs, const LstmWeights& weights, const BatchSizes& steps, Vector& state) {
    Tape& tape = inputs.tape();
    const size_t sequences = steps.front();
    const size_t units = inputs.columns() / 4;
    const size_t width = weights.recurrent.columns();
    const Value projection = weights.projection;
    requireShapes(
        "lstm",
        inputs.columns() == 4 * units && weights.recurrent.rows() == 4 * units && (projection || width == units),
        inputs, weights.recurrent);
    if (projection) requireShapes("lstm", Shape(projection) == Shape(width, units), weights.recurrent, projection);
    requireSameRows("lstm", inputs, {std::reduce(steps.begin(), steps.end()), 1});
    requireStateOf("lstm", state, sequences, width + units);
    const Value gates = tape.make(inputs.rows(), 4 * units);
    const Value hidden = historyFrom(state.data(), inputs, steps, width);
    const Value cell = historyFrom(&state[sequences * width], inputs, steps, units);
    const Value unprojected = projection ? tape.make(hidden.rows(), units) : hidden;
    const StepProduct project(tape, (projection ? projection : unprojected).view().transposed(),
                              projection ? sequences : 0);
    const auto step = [&](const TimeStep& now) {
        for (size_t i = 0; i < now.count; ++i)
            kernels::lstmStep(gates.row(now.first + i), cell.row(now.before + i), cell.row(now.after + i),
                              unprojected.row(now.after + i), units, weights.cellLimit);
        if (!projection) return;
        project(unprojected.row(now.after), now.count, {hidden.row(now.after), width});
        if (std::isinf(weights.projectionLimit)) return;
        for (float& value : std::span(hidden.row(now.after), now.count * width))
            value = std::clamp(value, -weights.projectionLimit, weights.projectionLimit);
    };
    const auto makeBackward = [=](const Value& states) {
        Tape& own = states.tape();
        return [=, toCell = own.zeros(sequences, units), toUnprojected = own.make(sequences, units),
                projectBack = StepProduct(own, (projection ? projection : unprojected).view(),
                                          projection ? sequences : 0)](const TimeStep& now) {
            const float* gradient = states.gradient(now.first, now.count);
            if (projection)
                projectBack(std::exchange(gradient, toUnprojected.data()), now.count, {toUnprojected.data(), units});
            for (size_t i = 0; i < now.count; ++i)
                kernels::lstmStepBackward(gates.row(now.first + i), cell.row(now.before + i), cell.row(now.after + i),
                                          gradient + i * units, toCell.row(i), units);
            // The backward pass reaches the first time step last, when every state's gradient is complete.
            if (projection && now.first == 0)
                kernels::matmul(states.gradientView().transposed(),
                                unprojected.view().someRows(sequences, states.rows()),
                                projection.gradientDestination());
        };
    };
    Value result = unroll(inputs, weights.recurrent, steps, gates, hidden, step, makeBackward);
    keepLast(hidden, steps, state.data());
    keepLast(cell, steps, &state[sequences * width]);
    tape.hook("gates", gates);
    if (tape.hooks.contains("cell"))
        tape.hook("cell", tape.constant({cell.row(sequences), inputs.rows() * units}, inputs.rows()));
    if (projection && tape.hooks.contains("unprojected"))
        tape.hook("unprojected", tape.constant({unprojected.row(sequences), inputs.rows() * units}, inputs.rows()));
    return tape.hook("hidden", result);
}

PackedSequence::PackedSequence(const Sequences& sequences, Direction direction) : inverse_(sequences.back()) {
    const auto length = [&](size_t i) { return sequences[i] - (i == 0 ? 0 : sequences[i - 1]); };
    std::vector<size_t> order(sequences.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), length);
    steps_.resize(length(order.front()));
    for (size_t step = 0; step < steps_.size(); ++step) {
        for (size_t& count = steps_[step]; count < order.size() && length(order[count]) > step; ++count) {
            const size_t end = sequences[order[count]];
            const size_t row = direction == Forward ? end - length(order[count]) + step : end - 1 - step;
            inverse_[row] = rows_.size();
            rows_.push_back(row);
        }
    }
}

}  // namespace lexiscope::nn

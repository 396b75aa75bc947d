#include "core/nn/tape.h"

#include <algorithm>

#include "core/base/threads.h"
#include "core/nn/shapes.h"

namespace lexiscope::nn {

void Value::project(const kernels::View& x, size_t first, size_t count, const kernels::Destination& out) const {
    if (entry() == nullptr || entry()->packed.data == nullptr || first % 32 != 0)
        return kernels::matmul(x, view().someRows(first, count).transposed(), out);
    kernels::matmulPacked(x, entry()->packed.someColumns(first, count), out);
}

void Value::projectBack(const kernels::View& gradient, size_t first, const kernels::Destination& out) const {
    if (data() == nullptr)
        return kernels::matmulTransposed(gradient, entry()->packed.someColumns(first, gradient.columns), out);
    kernels::matmul(gradient, view().someRows(first, gradient.columns), out);
}

void Value::copyRow(size_t index, float* to) const {
    if (data() == nullptr) return entry()->copyRow(index, to);
    std::copy_n(row(index), columns(), to);
}

void Value::copyProjectedRow(size_t index, float* to) const {
    entry() != nullptr&& entry()->packed.rounds ? kernels::unpackColumn(entry()->packed, index, to)
                                                : copyRow(index, to);
}

float* Value::gradient(size_t first, size_t count) const {
    if (!hasGradient()) std::fill_n(gradientDestination().data, size(), 0.0F);
    for (size_t index = first; node_->written != nullptr && index < first + count; ++index) {
        if (std::exchange(node_->written[index], 1) == 0)
            std::fill_n(node_->gradient + index * columns(), columns(), 0.0F);
    }
    return node_->gradient + first * columns();
}

kernels::Destination Value::gradientDestination(size_t first, size_t count) const {
    if (node_->written != nullptr && std::count(node_->written + first, node_->written + first + count, 1) == 0) {
        std::fill_n(node_->written + first, count, 1);
        return {node_->gradient + first * columns(), columns()};
    }
    if (hasGradient() || count < rows()) return kernels::Destination::adding(gradient(first, count), columns());
    node_->ownGradient = tape().arena_.allocate(size());
    node_->gradient = node_->ownGradient.get();
    return {node_->gradient, columns()};
}

void Value::takeGradientOf(const Value& other) const {
    if (hasGradient()) return kernels::addScaled(gradient(), 1, other.gradient(), size());
    node_->gradient = std::exchange(other.node_->gradient, nullptr);
    node_->ownGradient = std::move(other.node_->ownGradient);
}

Value Tape::operator()(Parameter parameter) {
    const Parameters::Entry& entry = (*parameters_)[parameter];
    Value::Node node{this, entry.rows, entry.columns, const_cast<float*>(entry.values), &entry};
    node.fixed = !isTraining() || entry.isBorrowed;
    if (!node.fixed) {
        node.gradient = gradients_->values.data() + entry.offset;
        node.written = gradients_->written.data() + entry.firstRow;
        learning_ = learning_ || entry.lrMultiplier != 0;
    }
    return Value(std::move(node));
}

Value Tape::make(size_t rows, size_t columns) {
    Arena::Buffer buffer = arena_.allocate(rows * columns);
    return Value({.tape = this, .rows = rows, .columns = columns, .data = buffer.get(), .ownData = std::move(buffer)});
}

Value Tape::zeros(size_t rows, size_t columns) {
    Value result = make(rows, columns);
    std::ranges::fill(result.values(), 0.0F);
    return result;
}

Value Tape::constant(std::span<const float> values, size_t rows) {
    requireShapes("constant", rows > 0 && values.size() % rows == 0, {1, values.size()}, {rows, 1});
    Value result = make(rows, values.size() / rows);
    std::ranges::copy(values, result.data());
    return result;
}

Value Tape::hook(std::string_view name, const Value& value) const {
    const auto found = hooks.find(name);
    if (found == hooks.end()) return value;
    Value replacement = found->second(layer, value);
    requireSameShape(name, value, replacement);
    return replacement;
}

void Tape::observe(const std::string& name, const std::function<void(const Value&)>& read) {
    hooks[name] = [read](size_t, const Value& value) {
        read(value);
        return value;
    };
}

void Tape::backward(const Value& losses) {
    learning_ = false;
    if (isTraining()) std::ranges::fill(gradients_->written, 0);
    std::fill_n(losses.gradient(), losses.size(), 1.0F);
    // Each record is dropped at once, so that the next can reuse its buffers.
    for (; !records_.empty(); records_.pop_back()) {
        if (records_.back().result.hasGradient()) records_.back().backward();
    }
}

void Tape::splitWork(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work) const {
    if (threads_ == 1 || count <= grain) return work(0, count);
    const size_t grains = (count + grain - 1) / grain;
    parallelFor(count, (grains + threads_ - 1) / threads_ * grain, work);
}

}  // namespace lexiscope::nn

#include "core/nn/logits.h"

#include <algorithm>
#include <cmath>

#include "core/nn/shapes.h"

namespace lexiscope::nn {
namespace {

/// Logits are made and used a block at a time, small enough to stay in the cache.
struct LogitBlocks {
    static constexpr size_t width = 224;
    static constexpr size_t mostRows = 288;

    size_t rows;
    size_t first;
    size_t end;

    size_t across() const { return (end - first + width - 1) / width; }
    size_t height() const { return (rows - 1) / ((rows - 1) / mostRows + 1) + 1; }

    size_t count() const { return ((rows - 1) / height() + 1) * across(); }

    /// Calls `work(row, rowCount, block, firstClass, classCount)` for the blocks in [begin, stop) of count().
    template <typename Work>
    void forEach(size_t begin, size_t stop, Work work) const {
        for (size_t index = begin; index < stop; ++index) {
            const size_t row = index / across() * height();
            const size_t firstClass = first + index % across() * width;
            work(row, std::min(height(), rows - row), index % across(), firstClass, std::min(width, end - firstClass));
        }
    }
};

void requireOutputLayerFor(std::string_view operation, const Value& x, const OutputLayer& classes) {
    requireSameColumns(operation, x, classes.weights);
    if (classes.bias)
        requireShapes(operation, Shape(classes.bias) == Shape(classes.weights.rows(), 1), classes.weights,
                      classes.bias);
}

/// Computes logSumExp(). In inference, it can also subtract each row's target logit, which then has the same rounding
/// as the logits in the sum.
Value logPartition(const Value& x, const OutputLayer& classes, size_t first, size_t end, const Indices& skipped,
                   const Indices& targets) {
    Tape& tape = x.tape();
    const LogitBlocks blocks{x.rows(), first, end};
    const Value result = tape.make(x.rows(), 1);
    // Training keeps every block for the backward pass. Each row of a block is shifted by its own largest logit.
    const Value powers = tape.make(tape.needsGradients() ? blocks.across() * x.rows() : 0, LogitBlocks::width);
    const Value shifts = tape.make(x.rows(), blocks.across());
    const Value sums = tape.make(x.rows(), blocks.across());
    const Value chosen = tape.zeros(x.rows(), 1);
    tape.splitWork(blocks.count(), 1, [&](size_t begin, size_t stop) {
        Vector passing(tape.needsGradients() ? 0 : blocks.height() * LogitBlocks::width);
        blocks.forEach(begin, stop, [&](size_t row, size_t rows, size_t block, size_t firstClass, size_t count) {
            float* logits = tape.needsGradients() ? powers.row(block * x.rows() + row) : passing.data();
            classes.weights.project(
                x.view().someRows(row, rows), firstClass, count,
                {logits, LogitBlocks::width, classes.bias ? classes.bias.row(firstClass) : nullptr});
            for (size_t i = row; i < row + rows; ++i, logits += LogitBlocks::width) {
                if (!skipped.empty() && skipped[i] - firstClass < count) logits[skipped[i] - firstClass] = -1e30F;
                if (!targets.empty() && targets[i] - firstClass < count)
                    chosen.data()[i] = logits[targets[i] - firstClass];
                const auto [shift, sum] = kernels::exponentiate(logits, 1, count);
                shifts.row(i)[block] = shift;
                sums.row(i)[block] = sum;
            }
        });
    });
    for (size_t row = 0; row < x.rows(); ++row) {
        const float highest = *std::max_element(shifts.row(row), shifts.row(row + 1));
        float total = 0;
        for (size_t block = 0; block < blocks.across(); ++block)
            total += sums.row(row)[block] * std::exp(shifts.row(row)[block] - highest);
        result.data()[row] = highest - chosen.data()[row] + std::log(total);
    }
    return tape.record(result, [=] {
        blocks.forEach(0, blocks.count(), [&](size_t row, size_t rows, size_t block, size_t firstClass, size_t count) {
            float* toBias = classes.bias ? classes.bias.gradient(firstClass, count) : nullptr;
            for (size_t i = row; i < row + rows; ++i) {
                float* power = powers.row(block * x.rows() + i);
                kernels::scale(power, *result.gradient(i, 1) * std::exp(shifts.row(i)[block] - result.data()[i]),
                               count);
                if (toBias != nullptr) kernels::addScaled(toBias, 1, power, count);
            }
            const kernels::View toLogits{powers.row(block * x.rows() + row), rows, count, LogitBlocks::width};
            classes.weights.projectBack(toLogits, firstClass,
                                        kernels::Destination::adding(x.gradient(row, rows), x.columns()));
            if (classes.weights.isFixed()) return;
            kernels::matmul(toLogits.transposed(), x.view().someRows(row, rows),
                            classes.weights.gradientDestination(firstClass, count));
        });
    });
}

}  // namespace

Value chosenLogits(const Value& x, const OutputLayer& classes, const Indices& chosen, const Indices& rows) {
    requireOutputLayerFor("chosenLogits", x, classes);
    requireSameRows("chosenLogits", rows.empty() ? Shape(x) : Shape(rows), chosen);
    requireRowsOf("chosenLogits", chosen, classes.weights);
    requireRowsOf("chosenLogits", rows, x);
    const Value result = x.tape().make(chosen.size(), 1);
    // Fixed weights may not be held as floats, so their rows are copied.
    const Value copies = classes.weights.isFixed() ? x.tape().make(chosen.size(), x.columns()) : Value();
    for (size_t i = 0; copies && i < chosen.size(); ++i) classes.weights.copyProjectedRow(chosen[i], copies.row(i));
    const auto weightsOf = [=](size_t i) { return copies ? copies.row(i) : classes.weights.row(chosen[i]); };
    for (size_t i = 0; i < chosen.size(); ++i) {
        result.data()[i] = kernels::dot(x.row(rows.empty() ? i : rows[i]), weightsOf(i), x.columns()) +
                           (classes.bias ? classes.bias.data()[chosen[i]] : 0);
    }
    return x.tape().record(result, [=] {
        for (size_t i = 0; i < chosen.size(); ++i) {
            const size_t row = rows.empty() ? i : rows[i];
            const float gradient = *result.gradient(i, 1);
            kernels::addScaled(x.gradient(row, 1), gradient, weightsOf(i), x.columns());
            if (classes.weights.isFixed()) continue;
            kernels::addScaled(classes.weights.gradient(chosen[i], 1), gradient, x.row(row), x.columns());
            if (classes.bias) *classes.bias.gradient(chosen[i], 1) += gradient;
        }
    });
}

Value logSumExp(const Value& x, const OutputLayer& classes, size_t first, size_t end, const Indices& skipped) {
    requireOutputLayerFor("logSumExp", x, classes);
    requireShapes("logSumExp", first < end && end <= classes.weights.rows(), classes.weights, {end, x.columns()});
    if (!skipped.empty()) requireSameRows("logSumExp", x, skipped);
    return logPartition(x, classes, first, end, skipped, {});
}

Value crossEntropy(const Value& x, const OutputLayer& classes, const Indices& targets) {
    requireOutputLayerFor("crossEntropy", x, classes);
    requireSameRows("crossEntropy", x, targets);
    requireRowsOf("crossEntropy", targets, classes.weights);
    if (!x.tape().needsGradients()) return logPartition(x, classes, 0, classes.weights.rows(), {}, targets);
    // In this order, the backward pass of the sum comes first, and finds no rows of gradient that it would have to
    // clear.
    const Value chosen = chosenLogits(x, classes, targets);
    return logSumExp(x, classes, 0, classes.weights.rows()) - chosen;
}

Value spanCrossEntropy(const Value& logits, const Sequences& sequences, const Indices& targets) {
    const size_t width = logits.columns();
    requireSameRows("spanCrossEntropy", logits, sequences);
    requireShapes("spanCrossEntropy", targets.size() == sequences.size() * width, {sequences.size(), width}, targets);
    const Value result = logits.tape().zeros(sequences.size(), 1);
    const Value slopes = logits.tape().make(logits.rows(), width);
    const float share = 1 / static_cast<float>(width);
    for (size_t i = 0, first = 0; i < sequences.size(); first = sequences[i++]) {
        Vector column(sequences[i] - first);
        for (size_t c = 0; c < width; ++c) {
            for (size_t row = 0; row < column.size(); ++row) column[row] = logits.row(first + row)[c];
            const size_t target = targets[i * width + c];
            requireRowsOf("spanCrossEntropy", {targets[i * width + c]}, {column.size(), width});
            const auto [shift, sum] = kernels::exponentiate(column.data(), 1, column.size());
            result.data()[i] += share * (shift + std::log(sum) - logits.row(first + target)[c]);
            for (size_t row = 0; row < column.size(); ++row)
                slopes.row(first + row)[c] = share * (column[row] / sum - static_cast<float>(row == target));
        }
    }
    return logits.tape().record(result, [=] {
        for (size_t i = 0, first = 0; i < sequences.size(); first = sequences[i++])
            kernels::addScaled(logits.gradient(first, sequences[i] - first), *result.gradient(i, 1), slopes.row(first),
                               (sequences[i] - first) * width);
    });
}

std::vector<double> allLogits(const Value& x, const OutputLayer& classes) {
    const Value logits = linear(x, classes.weights, classes.bias);
    return {logits.data(), logits.row(1)};
}

std::vector<double> allProbabilities(const Value& x, const OutputLayer& classes) {
    std::vector<double> result = allLogits(x, classes);
    softmax(result);
    return result;
}

void softmax(std::span<double> logits, double total) {
    const double highest = std::ranges::max(logits);
    double sum = 0;
    for (double& logit : logits) sum += logit = std::exp(logit - highest);
    for (double& logit : logits) logit *= total / sum;
}

}  // namespace lexiscope::nn

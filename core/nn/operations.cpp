#include "core/nn/operations.h"

#include <algorithm>

#include "core/nn/shapes.h"

namespace lexiscope::nn {
namespace {

/// Splits a and b into `pieces` equal parts each, and copies those alternately into `result`.
Value interleave(const Value& a, const Value& b, size_t pieces, const Value& result) {
    const size_t ofA = a.size() / pieces;
    const size_t ofB = b.size() / pieces;
    for (size_t i = 0; i < pieces; ++i)
        std::copy_n(b.data() + i * ofB, ofB, std::copy_n(a.data() + i * ofA, ofA, result.data() + i * (ofA + ofB)));
    return a.tape().record(result, [=] {
        float* toA = a.gradient();
        float* toB = b.gradient();
        for (size_t i = 0; i < pieces; ++i) {
            const float* from = result.gradient() + i * (ofA + ofB);
            kernels::addScaled(toA + i * ofA, 1, from, ofA);
            kernels::addScaled(toB + i * ofB, 1, from + ofA, ofB);
        }
    });
}

Value combined(const Value& a, float scale, const Value& b) {
    requireSameShape(scale < 0 ? "subtract" : "add", a, b);
    const Value result = a.tape().make(a.rows(), a.columns());
    kernels::combine(a.data(), scale, b.data(), result.data(), a.size());
    return a.tape().record(result, [=] {
        kernels::addScaled(b.gradient(), scale, result.gradient(), b.size());
        a.takeGradientOf(result);
    });
}

Value normalised(const Value& x, const Value& gain, const Value& bias, float epsilon, bool centres) {
    const kernels::RowNorm norm{gain.data(), bias ? bias.data() : nullptr, epsilon, centres};
    const size_t size = gain.size();
    const Value result = x.tape().make(x.rows(), x.columns());
    std::vector<kernels::Moments> moments(x.size() / size);
    for (size_t i = 0; i < moments.size(); ++i)
        moments[i] = kernels::normaliseRow(norm, x.data() + i * size, result.data() + i * size, size);
    return x.tape().record(result, [=] {
        float* toGain = gain.gradient();
        float* toBias = bias ? bias.gradient() : nullptr;
        float* gradient = result.gradient();
        for (size_t i = 0; i < moments.size(); ++i)
            kernels::normaliseRowBackward(norm, x.data() + i * size, moments[i], gradient + i * size, toGain, toBias,
                                          size);
        x.takeGradientOf(result);
    });
}

}  // namespace

Value gather(const Value& table, const Indices& indices, size_t joined) {
    requireShapes("gather", joined > 0 && indices.size() % joined == 0, indices, {1, joined});
    const size_t width = table.columns();
    const Value result = table.tape().make(indices.size() / joined, joined * width);
    for (size_t i = 0; i < indices.size(); ++i) {
        float* to = result.data() + i * width;
        indices[i] < table.rows() ? table.copyRow(indices[i], to) : std::fill(to, to + width, 0.0F);
    }
    return table.tape().record(result, [=] {
        for (size_t i = 0; i < indices.size() && !table.isFixed(); ++i) {
            if (indices[i] < table.rows())
                kernels::addScaled(table.gradient(indices[i], 1), 1, result.gradient() + i * width, width);
        }
    });
}

Value scatter(const Value& x, const Indices& indices, size_t rows) {
    requireSameRows("scatter", x, indices);
    requireRowsOf("scatter", indices, {rows, x.columns()});
    const Value result = x.tape().zeros(rows, x.columns());
    for (size_t i = 0; i < indices.size(); ++i) kernels::addScaled(result.row(indices[i]), 1, x.row(i), x.columns());
    return x.tape().record(result, [=] {
        for (size_t i = 0; i < indices.size(); ++i)
            kernels::addScaled(x.gradient(i, 1), 1, result.gradient(indices[i], 1), x.columns());
    });
}

Value sliceColumns(const Value& x, size_t first, size_t count) {
    requireShapes("sliceColumns", first + count <= x.columns(), x, {x.rows(), first + count});
    const Value result = x.tape().make(x.rows(), count);
    for (size_t row = 0; row < x.rows(); ++row) std::copy_n(x.row(row) + first, count, result.row(row));
    return x.tape().record(result, [=] {
        const float* from = result.gradient();
        float* to = x.gradient() + first;
        for (size_t row = 0; row < x.rows(); ++row)
            kernels::addScaled(to + row * x.columns(), 1, from + row * count, count);
    });
}

Value concatColumns(const Value& left, const Value& right) {
    requireSameRows("concatColumns", left, right);
    return interleave(left, right, left.rows(), left.tape().make(left.rows(), left.columns() + right.columns()));
}

Value concatRows(const Value& top, const Value& bottom) {
    requireSameColumns("concatRows", top, bottom);
    return interleave(top, bottom, 1, top.tape().make(top.rows() + bottom.rows(), top.columns()));
}

Value maxPool(const Value& x, const Sequences& sequences) {
    requireSameRows("maxPool", x, sequences);
    const size_t width = x.columns();
    const Value result = x.tape().make(sequences.size(), width);
    for (size_t i = 0, row = 0; i < sequences.size(); ++i) {
        float* best = result.row(i);
        std::copy_n(x.row(row), width, best);
        for (; row < sequences[i]; ++row)
            std::transform(best, best + width, x.row(row), best, [](float a, float b) { return std::max(a, b); });
    }
    return x.tape().record(result, [=] {
        for (size_t i = 0, row = 0; i < sequences.size(); ++i) {
            const float* best = result.row(i);
            float* unassigned = result.gradient(i, 1);
            for (; row < sequences[i]; ++row) {
                const float* own = x.row(row);
                float* to = x.gradient(row, 1);
                for (size_t column = 0; column < width; ++column) {
                    const float assigned = static_cast<float>(own[column] == best[column]) * unassigned[column];
                    to[column] += assigned;
                    unassigned[column] -= assigned;  // In a tie, the first maximum takes the whole gradient.
                }
            }
        }
    });
}

Value straightThrough(const Value& shown, const Value& hidden) {
    requireSameShape("straightThrough", shown, hidden);
    const Value result = shown.tape().constant(shown.values(), shown.rows());
    return shown.tape().record(result, [=] {
        kernels::addScaled(hidden.gradient(), 1, result.gradient(), hidden.size());
        shown.takeGradientOf(result);
    });
}

Value linear(const Value& x, const Value& weights, const Value& bias) {
    requireSameColumns("linear", x, weights);
    if (bias) requireShapes("linear", bias.size() == weights.rows(), weights, bias);
    const Value result = x.tape().make(x.rows(), weights.rows());
    const kernels::Destination target{result.data(), result.columns(), bias ? bias.data() : nullptr};
    x.tape().splitWork(weights.rows(), 64, [&](size_t begin, size_t end) {
        weights.project(x.view(), begin, end - begin, target.from(0, begin));
    });
    return x.tape().record(result, [=] {
        weights.projectBack(result.gradientView(), 0, x.gradientDestination());
        if (weights.isFixed()) return;
        kernels::matmul(result.gradientView().transposed(), x.view(), weights.gradientDestination());
        for (size_t row = 0; bias && row < x.rows(); ++row)
            kernels::addScaled(bias.gradient(), 1, result.gradient(row, 1), bias.size());
    });
}

Value operator+(const Value& a, const Value& b) {
    return combined(a, 1, b);
}

Value operator-(const Value& a, const Value& b) {
    return combined(a, -1, b);
}

Value operator*(const Value& a, const Value& b) {
    requireSameShape("elementwise product", a, b);
    const Value result = a.tape().zeros(a.rows(), a.columns());
    kernels::addProducts(result.data(), a.data(), b.data(), a.size());
    return a.tape().record(result, [=] {
        kernels::addProducts(a.gradient(), result.gradient(), b.data(), a.size());
        kernels::addProducts(b.gradient(), result.gradient(), a.data(), a.size());
    });
}

Value operator*(float factor, const Value& x) {
    return combined(x.tape().zeros(x.rows(), x.columns()), factor, x);
}

Value activate(Activation kind, const Value& x) {
    const Value result = x.tape().make(x.rows(), x.columns());
    x.tape().splitWork(x.size(), 16384, [&](size_t begin, size_t end) {
        kernels::activate(kind, x.data() + begin, result.data() + begin, end - begin);
    });
    return x.tape().record(result, [=] {
        kernels::activateBackward(kind, x.data(), result.gradient(), x.size());
        x.takeGradientOf(result);
    });
}

Value layerNorm(const Value& x, const Value& gain, const Value& bias, float epsilon) {
    requireShapes("layerNorm", gain.size() == x.columns(), x, gain);
    if (bias) requireShapes("layerNorm", bias.size() == x.columns(), x, bias);
    return normalised(x, gain, bias, epsilon, true);
}

Value rmsNorm(const Value& x, const Value& gain, float epsilon) {
    requireShapes("rmsNorm", gain.size() > 0 && x.columns() % gain.size() == 0, x, gain);
    return normalised(x, gain, {}, epsilon, false);
}

Value dropout(const Value& x, float rate) {
    if (rate == 0 || !x.tape().isTraining()) return x;
    const Value result = x.tape().make(x.rows(), x.columns());
    const auto seed = static_cast<uint32_t>(x.tape().random.next());
    kernels::dropout(x.data(), result.data(), x.size(), rate, seed);
    return x.tape().record(result, [=] {
        kernels::dropout(result.gradient(), result.gradient(), x.size(), rate, seed);
        x.takeGradientOf(result);
    });
}

Matrix copyOf(const Value& x) {
    Matrix copy(x.rows(), x.columns());
    std::ranges::copy(x.values(), copy.data());
    return copy;
}

}  // namespace lexiscope::nn

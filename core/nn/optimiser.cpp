#include "core/nn/optimiser.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/threads.h"
#include "core/kernels/neural.h"
#include "core/nn/muon.h"

namespace lexiscope::nn {
namespace {

constexpr double firstMomentDecay = 0.9;
constexpr double secondMomentDecay = 0.99;

/// Calls `work(offset, size, row)` for each stretch of rows on which `kindOf(row)` is the same.
template <typename KindOf, typename Work>
void forEachStretch(const Parameters::Entry& entry, size_t first, size_t end, KindOf kindOf, Work work) {
    for (size_t begin = first, stop = first; begin < end; begin = stop) {
        while (stop < end && kindOf(entry.firstRow + stop) == kindOf(entry.firstRow + begin)) ++stop;
        work(entry.offset + begin * entry.columns, (stop - begin) * entry.columns, entry.firstRow + begin);
    }
}

}  // namespace

Optimiser::Optimiser(Parameters& parameters, const Settings& settings)
    : parameters_(parameters),
      adam_(settings.text("optimizer") != "sgd"),
      muon_(settings.text("optimizer") == "muon"),
      clip_(settings.real("clip")),
      decay_(settings.real("weight-decay")),
      threads_(static_cast<int>(settings.count("threads"))),
      moments_(adam_ ? 2 : 0, parameters.paddedCount()) {
    for (size_t index = 0; index < parameters.entries().size(); ++index) {
        const Parameters::Entry& entry = parameters[{index}];
        const size_t rows = 16384 / entry.columns + 1;
        for (size_t row = 0; row < entry.rows; row += rows)
            pieces_.push_back({{index}, row, std::min(entry.rows, row + rows)});
        if (usesMuon(entry)) muonMatrices_.push_back({index});
    }
    std::ranges::stable_sort(muonMatrices_, std::greater(),
                             [&](Parameter matrix) { return parameters[matrix].rows * parameters[matrix].columns; });
}

template <typename Work>
void Optimiser::forEachPiece(Work work) const {
    const auto unlessFrozen = [&](size_t index, size_t) {
        if (parameters_[pieces_[index].parameter].lrMultiplier != 0) work(pieces_[index], index);
    };
    parallelFor(pieces_.size(), 1, unlessFrozen, threads_);
}

double Optimiser::collect(std::span<Gradients* const> sums) const {
    Gradients& total = *sums.front();
    std::vector<double> squares(pieces_.size());
    forEachPiece([&](const Piece& piece, size_t index) {
        const Parameters::Entry& entry = parameters_[piece.parameter];
        for (const Gradients* other : sums.subspan(1)) {
            forEachStretch(
                entry, piece.first, piece.end,
                [&](size_t row) { return std::pair(other->written[row], total.written[row]); },
                [&](size_t offset, size_t size, size_t row) {
                    if (other->written[row] == 0) return;
                    if (total.written[row] == 0) std::fill_n(total.values.data() + offset, size, 0.0F);
                    kernels::addScaled(total.values.data() + offset, 1, other->values.data() + offset, size);
                    std::fill_n(&total.written[row], size / entry.columns, 1);
                });
        }
        forEachStretch(
            entry, piece.first, piece.end, [&](size_t row) { return total.written[row]; },
            [&](size_t offset, size_t size, size_t row) {
                const float* values = total.values.data() + offset;
                if (total.written[row] != 0) squares[index] += kernels::dot(values, values, size);
            });
    });
    return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
}

void Optimiser::stepMuon(Gradients& total, float scale, double learningRate) {
    const auto update = [&](size_t index, size_t) {
        const Parameters::Entry& entry = parameters_[muonMatrices_[index]];
        const double ownRate = learningRate * entry.lrMultiplier;
        if (ownRate == 0) return;
        float* gradient = total.values.data() + entry.offset;
        for (size_t row = 0; row < entry.rows; ++row) {
            if (total.written[entry.firstRow + row] == 0)
                std::fill_n(gradient + row * entry.columns, entry.columns, 0.0F);
        }
        kernels::scale(gradient, scale, entry.rows * entry.columns);
        muonUpdate({entry.rows, entry.columns, static_cast<float>(ownRate), static_cast<float>(decay_)}, gradient,
                   moments_.data() + entry.offset, parameters_.writable(muonMatrices_[index]));
    };
    parallelFor(muonMatrices_.size(), 1, update, threads_);
}

bool Optimiser::step(std::span<Gradients* const> sums, size_t examples, double learningRate, uint64_t number) {
    const double norm = collect(sums) / static_cast<double>(examples);
    if (!std::isfinite(norm)) return false;
    const double scale = (clip_ > 0 ? std::min(1.0, clip_ / (norm + 1e-6)) : 1) / static_cast<double>(examples);
    const kernels::AdamStep common{static_cast<float>(scale), firstMomentDecay, secondMomentDecay,
                                   static_cast<float>(learningRate / (1 - std::pow(firstMomentDecay, number))),
                                   static_cast<float>(1 / std::sqrt(1 - std::pow(secondMomentDecay, number)))};
    const Gradients& total = *sums.front();
    float* allWeights = parameters_.writable({0});
    float* first = moments_.data();
    forEachPiece([&](const Piece& piece, size_t) {
        const Parameters::Entry& entry = parameters_[piece.parameter];
        if (usesMuon(entry)) return;
        kernels::AdamStep own = common;
        const double ownRate = learningRate * entry.lrMultiplier;
        own.stepSize *= static_cast<float>(entry.lrMultiplier);
        own.weightScale = entry.decay == Parameters::Decay::Exempt ? 1 : static_cast<float>(1 - ownRate * decay_);
        forEachStretch(
            entry, piece.first, piece.end, [&](size_t row) { return total.written[row]; },
            [&](size_t offset, size_t size, size_t row) {
                const float* gradient = total.written[row] != 0 ? total.values.data() + offset : nullptr;
                float* weights = allWeights + offset;
                if (adam_)
                    return kernels::adamUpdate(own, gradient, first + offset, first + moments_.columns() + offset,
                                               weights, size);
                if (own.weightScale != 1) kernels::scale(weights, own.weightScale, size);
                if (gradient != nullptr)
                    kernels::addScaled(weights, static_cast<float>(-ownRate * scale), gradient, size);
            });
    });
    stepMuon(*sums.front(), static_cast<float>(scale), learningRate);
    return true;
}

Tensors Optimiser::state() const {
    if (!adam_) return {};
    return {{"moments", Tensor::over(std::span(moments_.data(), 2 * moments_.columns()), {2, moments_.columns()})}};
}

void Optimiser::restore(const Tensors& state) {
    if (!adam_) return;
    const auto stored = tensorNamed(state, "moments", 2).values<float>();
    if (stored.size() != 2 * moments_.columns()) throw Error("The stored training state does not fit this model.");
    std::ranges::copy(stored, moments_.data());
}

}  // namespace lexiscope::nn

#pragma once

#include <span>

#include "core/base/settings.h"
#include "core/nn/parameters.h"

namespace lexiscope::nn {

/// SGD or AdamW (Loshchilov and Hutter 2019), after clipping the global gradient norm. Weight decay is decoupled from
/// the gradient in both, and is not applied to biases and gains.
class Optimiser {
public:
    Optimiser(Parameters& parameters, const Settings& settings);

    /// Takes step `number`, counted from 1, with learning rate `learningRate`. `sums` add up to the gradient of the sum
    /// of `examples` losses. If that is not finite, the weights stay unchanged and the result is false.
    bool step(std::span<Gradients* const> sums, size_t examples, double learningRate, uint64_t number);

    /// Returns a view of Adam's moment estimates, which is valid until the next step.
    Tensors state() const;
    void restore(const Tensors& state);

private:
    /// Some rows of one parameter: a thread's unit of work.
    struct Piece {
        Parameter parameter;
        size_t first;
        size_t end;
    };

    /// Calls `work(piece, index)` in parallel, skipping frozen parameters.
    template <typename Work>
    void forEachPiece(Work work) const;
    /// Adds all of `sums` into the first, and returns the gradient norm.
    double collect(std::span<Gradients* const> sums) const;

    Parameters& parameters_;
    bool adam_;
    double clip_;
    double decay_;
    int threads_;
    std::vector<Piece> pieces_;
    Matrix moments_;
};

}  // namespace lexiscope::nn

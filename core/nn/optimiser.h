#pragma once

#include <span>

#include "core/base/settings.h"
#include "core/nn/parameters.h"

namespace lexiscope::nn {

/// SGD, or AdamW (Loshchilov and Hutter 2019), after clipping the gradient's length as a whole.
/// Weight decay is apart from the gradient in both, and spares biases and gains.
class Optimiser {
public:
    Optimiser(Parameters& parameters, const Settings& settings);

    /// Takes step `number`, counted from 1. `sums` together hold the gradient of the sum of `examples` losses.
    /// If that is not finite, it changes nothing and returns false.
    bool step(std::span<Gradients* const> sums, size_t examples, double rate, uint64_t number);

    /// Valid until the next step.
    Tensors state() const;
    void restore(const Tensors& state);

private:
    /// Some rows of one parameter: a thread's unit of work.
    struct Piece {
        Parameter parameter;
        size_t first;
        size_t end;
    };

    /// But for those that are frozen.
    template <typename Work>
    void forEachPiece(Work work) const;
    /// Adds all of `sums` into the first, and returns its length.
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

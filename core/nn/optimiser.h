#pragma once

#include <span>

#include "core/base/settings.h"
#include "core/nn/parameters.h"

namespace lexiscope::nn {

/// SGD, AdamW (Loshchilov and Hutter 2019) or Muon (muon.h), after clipping the global gradient norm. Weight decay is
/// decoupled from the gradient in all three, and is not applied to biases and gains.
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

    bool usesMuon(const Parameters::Entry& entry) const { return muon_ && entry.isHidden; }
    /// Updates the hidden layers' matrices from the gradient `scale` · `total`.
    void stepMuon(Gradients& total, float scale, double learningRate);

    Parameters& parameters_;
    bool adam_;
    bool muon_;
    double clip_;
    double decay_;
    int threads_;
    std::vector<Piece> pieces_;
    std::vector<Parameter> muonMatrices_;  ///< The largest first, so that threads finish together.
    Matrix moments_;                       ///< Muon keeps its momentum in the place of Adam's first moment.
};

}  // namespace lexiscope::nn

#pragma once

#include "core/models/words/word2vec/window_model.h"

namespace lexiscope::word2vec {

/// word2vec's two tables of weights. Input vectors start small and random, output vectors at zero.
class Network : public WindowModel {
public:
    Network(Vocabulary words, const Options& chosen);

    double untrainedLoss() const override;
    Tensors weights() const override;
    Tensors state() const override { return {{"output", output_.stored()}}; }
    void restore(const Snapshot& snapshot) override;

private:
    kernels::Loss update(Scratch& scratch, vectors::Stretch& stretch) override;
    kernels::Loss updateBySoftmax(const kernels::WindowBatch& batch, Vector& floats);
    double predictBySoftmax(std::span<const uint32_t> contexts, WordId word, float rate, Vector& floats);

    vectors::Rows input_;
    vectors::Rows output_;
};

}  // namespace lexiscope::word2vec

#pragma once

#include "core/api/training.h"
#include "core/math/matrix.h"
#include "core/models/word2vec/planner.h"

namespace lexiscope::word2vec {

/// The two tables of weights, and a step of training on a stretch of text.
/// Threads step at the same time without locks (Hogwild): two seldom write one row, and a lost step does no harm.
class Network {
public:
    /// What one thread reuses from step to step.
    struct Scratch {
        Plan plan;
        Vector floats;
    };

    struct Step {
        size_t begin;
        size_t end;
        Random random;
        float rate;
        size_t measureEvery;
    };

    /// Input vectors start small and random, output vectors at zero.
    Network(Vocabulary vocabulary, const Options& options);

    kernels::Loss step(const Sentences& text, Step step, Scratch& scratch);

    /// The loss of one prediction while every output vector is still zero, at most.
    double untrainedLoss() const;
    bool isFinite() const;
    const Vocabulary& vocabulary() const { return vocabulary_; }

    Tensors weights() const;
    Tensors state() const;
    void restore(const Snapshot& snapshot);

    static size_t paddedSize(size_t dimension);

private:
    std::vector<float> unpadded(const Matrix& table) const;

    Vocabulary vocabulary_;
    Options options_;
    Planner planner_;
    Matrix input_;
    Matrix output_;
};

}  // namespace lexiscope::word2vec

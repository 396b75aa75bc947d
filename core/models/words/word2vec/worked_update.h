#pragma once

#include <mutex>

#include "core/api/word_insides.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/words/word2vec/objective.h"

namespace lexiscope::word2vec {

/// A skip-gram or CBOW run's embeddings. Given the output embeddings, it shows one update at the initial learning rate.
class TrainedVectors : public DenseVectors, public Stepwise {
public:
    TrainedVectors(const Tensors& weights, Architecture architecture, const Settings& settings);

    Update update(std::span<const WordId> sentence, size_t centre, size_t pair, uint64_t seed) const override;

private:
    Options options_;
    double learningRate_;
    Tensor input_;  ///< With --embedding sum, it differs from the vectors that queries see.
    std::optional<Tensor> output_;
    // The objective is built on first use: most callers never ask for an update, and some ask for thousands.
    mutable std::once_flag objectiveMade_;
    mutable std::optional<Objective> objective_;
};

}  // namespace lexiscope::word2vec

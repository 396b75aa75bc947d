#pragma once

#include <mutex>

#include "core/api/word_insides.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/words/word2vec/objective.h"

namespace lexiscope::word2vec {

/// A skip-gram or CBOW run's vectors. With its output vectors too, it can work an update through at its first rate.
class TrainedVectors : public DenseVectors, public Stepwise {
public:
    TrainedVectors(const Tensors& weights, Architecture architecture, const Settings& settings);

    Update update(std::span<const WordId> sentence, size_t centre, size_t pair, uint64_t seed) const override;

private:
    Options options_;
    double rate_;
    std::optional<Tensor> output_;
    // Most users of the vectors never ask for an update, and some ask for thousands.
    mutable std::once_flag objectiveMade_;
    mutable std::optional<Objective> objective_;
};

}  // namespace lexiscope::word2vec

#pragma once

#include "core/api/training.h"
#include "core/models/word2vec/options.h"

namespace lexiscope::word2vec {

// The three jobs of a Family, which describes them.
Estimate measure(const TrainingData& data, const Options& options);
double timeTrial(const TrainingData& data, const Options& options);
Outcome train(const TrainingData& data, const Options& options, std::optional<Snapshot> from, TrainingSink& sink);

}  // namespace lexiscope::word2vec

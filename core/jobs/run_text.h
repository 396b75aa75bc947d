#pragma once

#include "core/analysis/masked_scores.h"
#include "core/api/training.h"
#include "core/store/runs.h"

namespace lexiscope {

/// Applies the corpus steps. Then moves the end of the training text into validation, if the settings hold some out and
/// there is no validation text. Where it cuts depends on the text alone.
TrainingData asTrainedOn(TrainingData data, const Settings& settings);

/// The texts of a stored run, tokenised and split as it was trained.
TrainingData loadTrainingData(Workspace& workspace, const Run& run, const Progress& progress = {});

/// Scores a source with a run's model, and keeps the result with the run.
Perplexity evaluateOnSource(Workspace& workspace, const Run& run, const CausalLm& model, const std::string& source,
                            const std::string& encoding = "utf-8", const Progress& progress = {});

TwoWayPerplexity evaluateOnSource(Workspace& workspace, const Run& run, const TwoWayLm& model,
                                  const std::string& source, const std::string& encoding = "utf-8",
                                  const Progress& progress = {});
/// The same with a masked model, on a sample of this many words.
Perplexity evaluateOnSource(Workspace& workspace, const Run& run, const MaskedLm& model, const std::string& source,
                            const std::string& encoding = "utf-8", const Progress& progress = {},
                            size_t words = usualSampleWords);

/// The sentences of a source on which masked models are scored.
std::vector<std::string> sampleOfSource(Workspace& workspace, const std::string& source, const std::string& encoding,
                                        size_t words, const Progress& progress = {});

}  // namespace lexiscope

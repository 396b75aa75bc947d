#pragma once

#include "core/api/training.h"
#include "core/eval/masked_scores.h"
#include "core/runs/sources.h"
#include "core/store/runs.h"

namespace lexiscope {

/// Applies the corpus steps. Then moves the end of the training text into validation, if the settings hold some out and
/// there is no validation text. Where it cuts depends on the text alone.
TrainingData asTrainedOn(TrainingData data, const Settings& settings);

/// The texts of a stored run, tokenised and split as it was trained.
TrainingData loadTrainingData(Workspace& workspace, const Run& run, const Progress& progress = {});

/// What the user must be told of a source that a run is scored on: what reading left out, and what training has too.
Warnings doubtsAboutText(Workspace& workspace, const Run& run, const Corpus& corpus, const Progress& progress = {});

/// Scores a text with a run's model, and keeps the result with the run.
Perplexity evaluateOnText(Workspace& workspace, const Run& run, const CausalLm& model, const Corpus& corpus,
                          const Progress& progress = {});
TwoWayPerplexity evaluateOnText(Workspace& workspace, const Run& run, const TwoWayLm& model, const Corpus& corpus,
                                const Progress& progress = {});
/// The same with a masked model, on a sample of this many words.
Perplexity evaluateOnText(Workspace& workspace, const Run& run, const MaskedLm& model, const Corpus& corpus,
                          const Progress& progress = {}, size_t words = usualSampleWords);

/// The sentences of a text on which masked models are scored. Every model gets the same ones, as they are written.
std::vector<std::string> sampleOfText(const Corpus& corpus, size_t words, const Progress& progress = {});

}  // namespace lexiscope

#pragma once

#include "core/api/training.h"
#include "core/eval/masked_scores.h"
#include "core/runs/sources.h"
#include "core/store/runs.h"

namespace lexiscope {

/// Applies the preprocessing steps. If --holdout is set and there is no validation text, it then moves the end of the
/// training text into the validation set. The split depends only on the text, not on the seed.
TrainingData asTrainedOn(TrainingData data, const Settings& settings);

/// Returns the data of a run that reads its texts, given by role, with its base's tokeniser.
TrainingData asContinuedOn(std::map<std::string, std::string> texts, double holdout, const Progress& progress);
/// Returns one of a run's texts in a model's tokens.
LmText encodedFor(const Lexicon& lexicon, const TrainingData& data, const std::string& role, const Progress& progress);
/// Returns the texts of a stored run, tokenised and split as in training.
TrainingData loadTrainingData(Workspace& workspace, const Run& run, const Progress& progress = {});

/// Returns warnings about an evaluation text: what reading omitted, and any overlap with the training text.
Warnings evaluationWarnings(Workspace& workspace, const Run& run, const Corpus& corpus, const Progress& progress = {});

/// Measures the perplexity of a run's model on a text, and stores the result with the run.
Perplexity evaluateOnText(Workspace& workspace, const Run& run, const CausalLm& model, const Corpus& corpus,
                          const Progress& progress = {});
TwoWayPerplexity evaluateOnText(Workspace& workspace, const Run& run, const TwoWayLm& model, const Corpus& corpus,
                                const Progress& progress = {});
/// Measures and stores a masked language model's pseudo-perplexity, on a sample of `words` words.
Perplexity evaluateOnText(Workspace& workspace, const Run& run, const MaskedLm& model, const Corpus& corpus,
                          const Progress& progress = {}, size_t words = usualSampleWords);

/// Returns the sentences on which masked language models are scored. Every model gets the same raw sentences.
std::vector<std::string> sampleOfText(const Corpus& corpus, size_t words, const Progress& progress = {});

}  // namespace lexiscope

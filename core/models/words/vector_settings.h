// The settings and checks that the word-embedding families share.
#pragma once

#include "core/api/family.h"

namespace lexiscope::vectors {

/// Returns the named settings; by default, all of them.
Declaration sharedSettings(const std::vector<std::string>& names = {"dim", "window", "epochs", "min-count", "negative",
                                                                    "sample", "lr", "max-vocab", "snapshots"});
/// Returns the settings for reading and preprocessing the corpus, and those that every run has.
Declaration corpusSettings();

/// Applies --min-count and --max-vocab. Throws if fewer than two words remain.
Vocabulary vocabularyOf(const TokenizedText& text, const Settings& settings);
/// Throws if no sentence contains two tokens of the `words` most frequent types.
void requireNeighbours(const TokenizedText& text, size_t words);

/// Warns if validation or test text was given to a model that cannot compute a loss on it.
void warnOfUnusedText(const TrainingData& data, TrainingSink& sink);
/// Returns a Progress that reports to the sink and obeys its requests to stop.
Progress progressOf(TrainingSink& sink);

}  // namespace lexiscope::vectors

// What the families of word vectors declare and check alike.
#pragma once

#include "core/api/family.h"

namespace lexiscope::vectors {

/// Those named among dim, window, epochs, min-count, negative, sample, lr, max-vocab and snapshots.
Declaration sharedSettings(const std::vector<std::string>& names);
/// How the corpus is read and prepared, with the settings of every run.
Declaration corpusSettings();

/// Throws if there are fewer than two words.
Vocabulary vocabularyOf(const TokenizedText& text, const Settings& settings);
/// Throws if no sentence has two of the first `words` types.
void requireNeighbours(const TokenizedText& text, size_t words);

/// For a model that has no loss on other text.
void warnOfUnusedText(const TrainingData& data, TrainingSink& sink);
/// Passes reports to the sink, and its requests to stop back.
Progress progressOf(TrainingSink& sink);

}  // namespace lexiscope::vectors

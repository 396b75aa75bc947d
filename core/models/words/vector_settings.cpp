#include "core/models/words/vector_settings.h"

#include <algorithm>

#include "core/text/corpus_steps.h"

namespace lexiscope::vectors {

Declaration sharedSettings(const std::vector<std::string>& names) {
    const Declaration all{
        Setting{"dim", "Embedding size", 100, "The dimension of each word's embedding."}.between(1, 100000),
        Setting{"window", "Window", 5, "Maximum number of context words on each side."}.between(1, 1000),
        Setting{"epochs", "Epochs", 10, "The number of passes over the text."}.between(0, 100000),
        Setting{"min-count", "Minimum count", 5, "Rarer words are left out of the vocabulary."}.atLeast(1),
        Setting{"negative", "Negative samples", 5, "The number drawn for each prediction, in proportion to count^0.75."}
            .between(1, 1000)
            .asAdvanced(),
        Setting{"sample", "Subsampling", 1e-4,
                "Subsampling threshold: words with a higher relative frequency are randomly dropped; 0 keeps all."}
            .atMost(1)
            .asAdvanced(),
        Setting{"lr", "Learning rate", 0.025, "Initial learning rate, which decays linearly to almost zero."}
            .atMost(1e6)
            .asAdvanced(),
        Setting{"max-vocab", "Maximum vocabulary", 0, "Keep only this many of the most frequent words; 0 keeps all."}
            .asAdvanced(),
        Setting{"snapshots", "Snapshots", 20, "Maximum number of snapshots, taken at evenly spaced epochs."}
            .between(1, 1000)
            .asAdvanced(),
    };
    return only(all, names);
}

Declaration corpusSettings() {
    return runDeclaration() + textDeclaration() + corpusStepsDeclaration();
}

Vocabulary vocabularyOf(const TokenizedText& text, const Settings& settings) {
    Vocabulary words = text.types.frequent(settings.count("min-count"), settings.count("max-vocab"));
    if (text.types.size() < 2 || settings.count("max-vocab") == 1)
        throw Error("Word vectors need at least two different words.");
    if (words.size() < 2) {
        throw Error("{} the minimum count of {}. Lower it, as with --min-count {}, or add text.",
                    words.size() == 0 ? "No word reaches" : "Only one word reaches", settings.count("min-count"),
                    text.types.counts[1]);
    }
    return words;
}

void requireNeighbours(const TokenizedText& text, size_t words) {
    uint32_t begin = 0;
    const auto hasTwo = [&](uint32_t end) {
        const auto first = text.tokens.begin() + std::exchange(begin, end);
        return std::count_if(first, text.tokens.begin() + end, [&](WordId token) { return token < words; }) > 1;
    };
    if (std::ranges::any_of(text.sentenceEnds, hasTwo)) return;
    throw Error(
        "No sentence has two words of the vocabulary, so there are no neighbours to learn from. "
        "Is the text a list of single words, or unspaced text that needs --tokenizer words?");
}

void warnOfUnusedText(const TrainingData& data, TrainingSink& sink) {
    if (data.valid || data.test)
        sink.warn("This model has no loss on other text, so its validation and test texts were not used.");
}

Progress progressOf(TrainingSink& sink) {
    return {[&sink](std::string_view stage, double fraction) { sink.prepare(stage, fraction); },
            [&sink] { return sink.stopRequested(); }};
}

}  // namespace lexiscope::vectors

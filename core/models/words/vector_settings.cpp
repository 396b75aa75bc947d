#include "core/models/words/vector_settings.h"

#include <algorithm>

#include "core/text/corpus_steps.h"

namespace lexiscope::vectors {

Declaration sharedSettings(const std::vector<std::string>& names) {
    const Declaration all{
        {.name = "dim",
         .label = "Dimensions",
         .initial = 100,
         .help = "Numbers in each word's vector.",
         .min = 1,
         .max = 100000},
        {.name = "window",
         .label = "Window",
         .initial = 5,
         .help = "How many words to each side count as context, at most.",
         .min = 1,
         .max = 1000},
        {.name = "epochs", .label = "Epochs", .initial = 10, .help = "Passes over the text.", .min = 0, .max = 100000},
        {.name = "min-count", .label = "Minimum count", .initial = 5, .help = "Rarer words get no vector.", .min = 1},
        {.name = "negative",
         .label = "Noise words",
         .initial = 5,
         .help = "Drawn for each prediction in negative sampling, by count^0.75.",
         .min = 1,
         .max = 1000,
         .advanced = true},
        {.name = "sample",
         .label = "Subsampling",
         .initial = 1e-4,
         .help = "Words with a larger share of the text are partly skipped; 0 keeps all.",
         .max = 1,
         .advanced = true},
        {.name = "lr",
         .label = "Learning rate",
         .initial = 0.025,
         .help = "The first step size; it falls in a line to almost zero.",
         .max = 1e6,
         .advanced = true},
        {.name = "max-vocab",
         .label = "Most words",
         .initial = 0,
         .help = "Keep only this many of the most frequent words; 0 keeps all.",
         .advanced = true},
        {.name = "snapshots",
         .label = "Snapshots",
         .initial = 20,
         .help = "One is kept for each epoch, up to this many, evenly spaced.",
         .min = 1,
         .max = 1000,
         .advanced = true},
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

#include "core/models/word2vec/word2vec.h"

#include "core/models/vectors/dense_vectors.h"
#include "core/models/word2vec/trainer.h"

namespace lexiscope::word2vec {
namespace {

Declaration declaration(double rate) {
    const Declaration own{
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
        {.name = "objective",
         .label = "Objective",
         .initial = "negative",
         .help = "Negative sampling, or hierarchical softmax over a Huffman tree.",
         .choices = {"negative", "hierarchical"}},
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
         .initial = rate,
         .help = "The first step size; it falls in a line to almost zero.",
         .max = 1e6,
         .advanced = true},
        {.name = "max-vocab",
         .label = "Most words",
         .initial = 0,
         .help = "Keep only this many of the most frequent words; 0 keeps all.",
         .advanced = true},
        {.name = "update",
         .label = "Update",
         .initial = "batched",
         .help = "Batched shares noise words across a window. Textbook updates pair by pair, far more slowly.",
         .choices = {"batched", "textbook"},
         .advanced = true},
        {.name = "snapshots",
         .label = "Snapshots",
         .initial = 20,
         .help = "One is kept for each epoch, up to this many, evenly spaced.",
         .min = 1,
         .max = 1000,
         .advanced = true},
    };
    return own + runDeclaration() + textDeclaration();
}

Family family(Architecture architecture, Family described) {
    described.capabilities = {WordVectors::capability};
    described.presets = {
        {"default", "Good vectors from a few million words, in seconds."},
        {"classic",
         "The defaults of gensim, for comparing with published figures.",
         {{"window", 5}, {"epochs", 5}, {"sample", 1e-3}, {"lr", 0.025}}},
        {"thorough",
         "Larger vectors and more passes, for tens of millions of words.",
         {{"dim", 300}, {"epochs", 20}, {"negative", 7}}},
        {"tiny",
         "Two dimensions that the map shows whole, for a few pasted sentences.",
         {{"dim", 2}, {"window", 2}, {"epochs", 500}, {"min-count", 1}, {"sample", 0.0}, {"threads", 1}}},
    };
    described.smallTextDefaults = {{"min-count", 1}, {"sample", 0.0}};
    described.sizeSettings = {"dim", "snapshots"};
    described.lossSettings = {"objective", "negative", "window", "sample"};
    described.measure = [=](const TrainingData& data, const Settings& settings) {
        return measure(data, Options(architecture, settings));
    };
    described.timeTrial = [=](const TrainingData& data, const Settings& settings) {
        return timeTrial(data, Options(architecture, settings));
    };
    described.train = [=](const TrainingData& data, const Settings& settings, std::optional<Snapshot> from,
                          TrainingSink& sink) {
        return train(data, Options(architecture, settings), std::move(from), sink);
    };
    described.load = [](const Tensors& weights, const Settings& settings) {
        return std::make_shared<DenseVectors>(weights, TextSettings(settings));
    };
    return described;
}

}  // namespace

Family skipGramFamily() {
    return family(Architecture::SkipGram,
                  {.name = "skipgram",
                   .title = "Skip-gram",
                   .summary = "Word vectors that learn by telling real neighbours from random words.",
                   .declaration = declaration(0.025)});
}

Family cbowFamily() {
    return family(Architecture::Cbow,
                  {.name = "cbow",
                   .title = "CBOW",
                   .summary = "Word vectors that learn by guessing a word from the mean of its neighbours.",
                   .declaration = declaration(0.05)});
}

}  // namespace lexiscope::word2vec

#include "core/models/words/word2vec/word2vec.h"

#include "core/models/words/vector_settings.h"
#include "core/models/words/word2vec/network.h"
#include "core/models/words/word2vec/worked_update.h"

namespace lexiscope::word2vec {
namespace {

constexpr size_t mostSoftmaxWords = 10000;

Declaration declaration(double rate) {
    const Declaration objective{
        Setting{"objective", "Objective", "negative",
                "Negative sampling, hierarchical softmax over a Huffman tree, noise-contrastive estimation, or the "
                "full softmax for a small vocabulary."}
            .oneOf({"negative", "hierarchical", "nce", "softmax"})};
    const Declaration update{
        Setting{"update", "Update", "batched",
                "Batched shares noise words across a window. Textbook updates pair by pair, far more slowly."}
            .oneOf({"batched", "textbook"})
            .asAdvanced(),
    };
    return withDefaults(vectors::sharedSettings({"dim", "window", "epochs", "min-count"}) + objective +
                            vectors::sharedSettings({"negative", "sample", "lr", "max-vocab", "snapshots"}) + update,
                        {{"lr", rate}});
}

WindowRecipe::Sizes tableSizes(const Vocabulary& words, const Settings& settings) {
    if (settings.text("objective") == "softmax" && words.size() > mostSoftmaxWords) {
        throw Error(
            "The full softmax scores all {} for every prediction, {} times the work of negative sampling, and is "
            "offered for up to {}. Use --max-vocab {}, or --objective hierarchical, nce or negative.",
            countOf(words.size(), "word"), withCommas(words.size() / (settings.count("negative") + 1)),
            withCommas(mostSoftmaxWords), mostSoftmaxWords);
    }
    const uint64_t table = words.size() * settings.count("dim");
    return {2 * table, table, table};
}

Family family(Architecture architecture, Family described) {
    described.capabilities = {Stepwise::capability};
    described.presets = {
        {"default", "Good vectors from a few million words, in seconds."},
        {"classic",
         "The defaults of gensim, for comparing with published figures.",
         {{"window", 5}, {"epochs", 5}, {"sample", 1e-3}, {"lr", 0.025}}},
        {"thorough",
         "Larger vectors and more passes, for tens of millions of words.",
         {{"dim", 300}, {"epochs", 20}, {"negative", 7}}},
        tinyPreset(),
    };
    described.lossSettings = {"objective"};
    described.load = [=](const Tensors& weights, const Settings& settings) {
        return std::make_shared<TrainedVectors>(weights, architecture, settings);
    };
    const auto make = [=](Vocabulary words, const Settings& settings) {
        return std::make_unique<Network>(std::move(words), Options(architecture, settings));
    };
    return windowFamily(described, {make, tableSizes});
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

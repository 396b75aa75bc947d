#include "core/models/words/word2vec/window_model.h"

#include <list>
#include <numbers>

#include "core/api/word_vectors.h"
#include "core/models/words/vector_settings.h"

namespace lexiscope::word2vec {
namespace {

Estimate measureWindows(const WindowRecipe& recipe, const TokenizedText& text, const Settings& settings) {
    const Vocabulary words = vectors::vocabularyOf(text, settings);
    vectors::requireNeighbours(text, words.size());
    const auto [learned, weights, state] = recipe.sizes(words, settings);
    const size_t dimension = settings.count("dim");
    // Memory holds the padded matrices, and a copy of them while they are saved.
    return {.vocabulary = words.size(),
            .dimension = dimension,
            .parameters = learned,
            .memoryBytes = sizeof(float) * (learned / dimension * paddedSize(dimension) + weights + state),
            .diskBytes = sizeof(float) * (vectors::snapshotsKept(settings) * weights + 2 * state)};
}

double timeWindows(const WindowRecipe& recipe, const TokenizedText& whole, const Settings& settings) {
    // A model of only the most frequent words is quick to set up. Rarer tokens are mapped to those words' rows.
    constexpr size_t trialFloats = size_t{1} << 21;
    const size_t words = vectors::vocabularyOf(whole, settings).size();
    const size_t rows = std::min(words, std::max<size_t>(2, trialFloats / settings.count("dim")));
    const auto model = recipe.make(whole.types.frequent(1, rows), settings);

    const auto sample = std::span(whole.tokens).first(std::min<size_t>(whole.tokens.size(), 1U << 20));
    std::vector<WordId> tokens(sample.begin(), sample.end());
    for (WordId& token : tokens) {
        if (token >= rows && token < words) token = rows - 1 - token % (rows / 2);
    }
    std::vector<uint32_t> ends(whole.sentenceEnds.begin(), std::ranges::lower_bound(whole.sentenceEnds, tokens.size()));
    ends.push_back(tokens.size());
    model->read("train", {tokens, ends});
    return vectors::timeRows(*model, settings, whole.tokens.size());
}

}  // namespace

vectors::RowModel::Stepper WindowModel::stepper(const std::string& role) {
    return [this, text = texts_.at(role), scratch = std::make_shared<Scratch>()](vectors::Chunk chunk) {
        planner.plan(text, chunk.begin, chunk.end, chunk.random, scratch->plan);
        return update(*scratch, chunk);
    };
}

double WindowModel::untrainedLoss() const {
    return static_cast<double>(planner.objective().maxTargets()) * std::numbers::ln2;
}

Family windowFamily(Family described, const WindowRecipe& recipe) {
    described.capabilities.insert(described.capabilities.begin(), WordVectors::capability);
    described.declaration = described.declaration + vectors::corpusSettings();
    described.smallTextDefaults = {{"min-count", 1}, {"sample", 0.0}};
    described.sizeSettings = {"dim", "snapshots"};
    described.lossSettings.insert(described.lossSettings.end(), {"negative", "window", "sample"});
    described.measure = [recipe](const TrainingData& data, const Settings& settings) {
        return measureWindows(recipe, *data.train, settings);
    };
    described.timeTrial = [recipe](const TrainingData& data, const Settings& settings) {
        return timeWindows(recipe, *data.train, settings);
    };
    described.train = [recipe](const TrainingData& data, const Settings& settings, std::optional<Snapshot> from,
                               TrainingSink& sink) {
        const Vocabulary words = vectors::vocabularyOf(*data.train, settings);
        const auto model = recipe.make(words, settings);
        model->read("train", {data.train->tokens, data.train->sentenceEnds});
        std::list<MappedVector<WordId>> renumbered;
        for (const char* role : {"valid", "test"}) {
            if (const auto& text = data.at(role))
                model->read(role, {renumbered.emplace_back(text->numberedBy(words.words)), text->sentenceEnds});
        }
        return vectors::trainRows(*model, settings, std::move(from), sink);
    };
    return described;
}

Preset tinyPreset() {
    return {"tiny",
            "Two dimensions that the map shows whole, for a few pasted sentences.",
            {{"dim", 2}, {"window", 2}, {"epochs", 500}, {"min-count", 1}, {"sample", 0.0}, {"threads", 1}}};
}

}  // namespace lexiscope::word2vec

// fastText (Bojanowski, Grave, Joulin and Mikolov 2017): skip-gram in which a word's vector is the mean of a row of its
// own and those of the hashed character n-grams of <word>. As in the authors' program, each of those rows takes the
// whole step of the mean, and noise words are drawn by the square root of their counts.
//
// That program forms the mean and spreads the step for every pair. Here it is done once for each word in a run of
// windows, and skip-gram's kernel trains the means in between. Buckets that no word uses have no row, and count as
// zeros.

#include <numeric>

#include "core/kernels/neural.h"
#include "core/kernels/rows.h"
#include "core/models/words/subword_vectors.h"
#include "core/models/words/vector_settings.h"
#include "core/models/words/word2vec/window_model.h"
#include "core/models/words/word2vec/word2vec.h"

namespace lexiscope::word2vec {
namespace {

Options fastTextOptions(const Settings& settings) {
    Options options(Architecture::SkipGram, settings);
    options.noisePower = 0.5;
    return options;
}

class FastText : public WindowModel {
public:
    FastText(Vocabulary words, const Settings& settings)
        : WindowModel(std::move(words), fastTextOptions(settings)),
          scheme_(subwordScheme(settings)),
          rows_(vocabulary.words, scheme_, SubwordRows::Lead::Own),
          pieces_(rows_.tableRows(), options.dimension),
          output_(vocabulary.size(), options.dimension),
          together_(safeRun()) {
        Random random(options.seed);
        pieces_.randomise(random, 1 / static_cast<float>(options.dimension));
    }

    Tensors weights() const override {
        return SubwordVectors::store(vocabulary, {scheme_, SubwordRows::Lead::Own, rows_.buckets(), pieces_.stored()});
    }
    Tensors state() const override { return {{"output", output_.stored()}}; }

    void restore(const Snapshot& snapshot) override {
        pieces_.restore(snapshot.weights, "pieces");
        output_.restore(snapshot.state, "output");
    }

private:
    /// Words that share n-grams do not see each other's steps within a run, and together they can overshoot. So a run
    /// is as long as brings each word four of those steps.
    size_t safeRun() const {
        const auto total = static_cast<double>(std::reduce(vocabulary.counts.begin(), vocabulary.counts.end()));
        std::vector<double> shares(vocabulary.size());
        std::vector<double> loads(pieces_.rows());
        for (WordId word = 0; word < vocabulary.size(); ++word) {
            const double share = static_cast<double>(vocabulary.counts[word]) / total;
            shares[word] = share * Planner::keepChance(share, options.sample);
            for (const uint32_t row : rows_.of(word)) loads[row] += shares[word];
        }
        double most = 1e-9;
        for (WordId word = 0; word < vocabulary.size(); ++word) {
            double others = 0;
            for (const uint32_t row : rows_.of(word)) others += loads[row] - shares[word];
            most = std::max(most, others / static_cast<double>(rows_.of(word).size()));
        }
        return static_cast<size_t>(std::max(1.0, 4 * std::reduce(shares.begin(), shares.end()) / most));
    }

    /// Returns the words that the batch's windows reach, and points it at their places in that list.
    std::vector<WordId> distinctWords(kernels::WindowBatch& batch, Scratch& scratch) const {
        // First the place of each word of the vocabulary, which is 0 between calls, and then that of each token.
        std::vector<uint32_t>& places = scratch.numbers;
        places.resize(vocabulary.size() + scratch.plan.words.size());
        const std::span windows(batch.windows, batch.windowCount);
        const size_t end = std::ranges::max(windows, {}, &kernels::Window::end).end;
        std::vector<WordId> distinct;
        for (size_t i = std::ranges::min(windows, {}, &kernels::Window::begin).begin; i < end; ++i) {
            const WordId word = batch.words[i];
            if (places[word] == 0) {
                distinct.push_back(word);
                places[word] = distinct.size();
            }
            places[vocabulary.size() + i] = places[word] - 1;
        }
        for (const WordId word : distinct) places[word] = 0;
        batch.words = &places[vocabulary.size()];
        return distinct;
    }

    kernels::Loss update(Scratch& scratch, vectors::Stretch& stretch) override {
        kernels::Loss loss;
        for (size_t first = 0; first < scratch.plan.windows.size(); first += together_) {
            kernels::WindowBatch batch = scratch.batch(stretch);
            batch.windows += first;
            batch.windowCount = std::min(together_, batch.windowCount - first);
            const kernels::Loss own = updateRun(batch, scratch);
            loss = {loss.total + own.total, loss.predictions + own.predictions};
        }
        return loss;
    }

    kernels::Loss updateRun(kernels::WindowBatch batch, Scratch& scratch) {
        const std::vector<WordId> words = distinctWords(batch, scratch);
        const size_t stride = pieces_.columns();
        const size_t size = words.size() * stride;
        scratch.floats.resize(2 * size + kernels::rowAlignment);
        void* start = scratch.floats.data();
        size_t room = scratch.floats.size() * sizeof(float);
        auto* const means = static_cast<float*>(std::align(kernels::rowAlignment * sizeof(float), 0, start, room));
        float* const before = means + size;

        for (size_t i = 0; i < words.size(); ++i) {
            const auto own = rows_.of(words[i]);
            kernels::sumRows(pieces_.data(), stride, own.data(), nullptr, own.size(), means + i * stride);
            kernels::scale(means + i * stride, 1 / static_cast<float>(own.size()), stride);
        }
        std::copy_n(means, size, before);
        const kernels::Loss loss = kernels::trainSkipGram({means, output_.data(), stride}, batch);
        kernels::addScaled(means, -1, before, size);
        for (size_t i = words.size(); i-- > 0;) {
            const auto own = rows_.of(words[i]);
            kernels::addToRows(pieces_.data(), stride, own.data(), own.size(), means + i * stride);
        }
        return loss;
    }

    SubwordScheme scheme_;
    SubwordRows rows_;
    vectors::Rows pieces_;
    vectors::Rows output_;
    size_t together_;
};

WindowRecipe::Sizes fastTextSizes(const Vocabulary& words, const Settings& settings) {
    const uint64_t table = words.size() * settings.count("dim");
    const uint64_t pieces =
        SubwordRows(words.words, subwordScheme(settings), SubwordRows::Lead::Own).tableRows() * settings.count("dim");
    return {pieces + table, pieces + table, table};
}

}  // namespace

Family fastTextFamily() {
    const Declaration shared = withHelp(vectors::sharedSettings({"dim", "window", "epochs", "min-count", "negative",
                                                                 "sample", "lr", "max-vocab", "snapshots"}),
                                        "negative", "Drawn for each prediction, by the square root of their counts.");
    return windowFamily(
        {.name = "fasttext",
         .title = "fastText",
         .summary = "Skip-gram on words and their character n-grams, so that an unseen word has a vector too.",
         .capabilities = {Subwords::capability},
         .declaration =
             withDefaults(shared, {{"epochs", 5}, {"lr", 0.05}, {"snapshots", 1}}) + subwordDeclaration(3, 6),
         .presets = {{"default", "The defaults of fastText's own program."}, tinyPreset()},
         .load =
             [](const Tensors& weights, const Settings& settings) {
                 return std::make_shared<SubwordVectors>(weights, TextSettings(settings));
             }},
        {[](Vocabulary words, const Settings& settings) {
             return std::make_unique<FastText>(std::move(words), settings);
         },
         fastTextSizes});
}

}  // namespace lexiscope::word2vec

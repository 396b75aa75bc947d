// fastText (Bojanowski, Grave, Joulin and Mikolov 2017) is skip-gram in which a word's embedding is the mean of its own
// row and the rows of the hashed character n-grams of <word>. As in the authors' code, each row receives the whole
// gradient of the mean, and negative samples are drawn in proportion to the square root of their counts.
//
// That code computes the mean and distributes its update for every pair. This code does so once per word in a batch of
// windows, and trains the means with the skip-gram kernel. Buckets that no word uses have no row and count as zeros.

#include <numeric>

#include "core/kernels/neural.h"
#include "core/kernels/rows.h"
#include "core/models/words/subword_vectors.h"
#include "core/models/words/vector_settings.h"
#include "core/models/words/word2vec/window_model.h"
#include "core/models/words/word2vec/word2vec.h"

namespace lexiscope::word2vec {
namespace {

class FastText : public WindowModel {
public:
    FastText(Vocabulary words, const Settings& settings)
        : WindowModel(std::move(words), {Architecture::SkipGram, settings, /*power=*/0.5}),
          scheme_(subwordScheme(settings)),
          rows_(vocabulary.words, scheme_, SubwordRows::Lead::Own),
          input_(rows_.tableRows(), options.dimension),
          output_(vocabulary.size(), options.dimension),
          batchSize_(safeBatchSize()) {
        Random random(options.seed);
        input_.randomise(random, 1 / static_cast<float>(options.dimension));
    }

    Tensors weights() const override {
        return SubwordVectors::store(vocabulary, {scheme_, SubwordRows::Lead::Own, rows_.buckets(), input_.stored()});
    }
    Tensors state() const override { return {{"output", output_.stored()}}; }

    void restore(const Snapshot& snapshot) override {
        input_.restore(snapshot.weights, "pieces");
        output_.restore(snapshot.state, "output");
    }

private:
    /// Returns the number of windows in a batch. Words that share n-grams do not see each other's updates within a
    /// batch and can overshoot together, so the size is chosen to give each word at most about four such updates.
    size_t safeBatchSize() const {
        const auto total = static_cast<double>(std::reduce(vocabulary.counts.begin(), vocabulary.counts.end()));
        std::vector<double> frequencies(vocabulary.size());
        std::vector<double> loads(input_.rows());
        for (WordId word = 0; word < vocabulary.size(); ++word) {
            const double frequency = static_cast<double>(vocabulary.counts[word]) / total;
            frequencies[word] = frequency * Planner::keepProbability(frequency, options.sample);
            for (const uint32_t row : rows_.of(word)) loads[row] += frequencies[word];
        }
        double most = 1e-9;
        for (WordId word = 0; word < vocabulary.size(); ++word) {
            double others = 0;
            for (const uint32_t row : rows_.of(word)) others += loads[row] - frequencies[word];
            most = std::max(most, others / static_cast<double>(rows_.of(word).size()));
        }
        return static_cast<size_t>(std::max(1.0, 4 * std::reduce(frequencies.begin(), frequencies.end()) / most));
    }

    /// Returns the distinct words in the batch's windows, and rewrites `batch.words` as indices into that list.
    std::vector<WordId> distinctWords(kernels::WindowBatch& batch, Scratch& scratch) const {
        // Holds 1 + the index of each vocabulary word (0 between calls), followed by the index of each token.
        std::vector<uint32_t>& indices = scratch.numbers;
        indices.resize(vocabulary.size() + scratch.plan.words.size());
        const std::span windows(batch.windows, batch.windowCount);
        const size_t end = std::ranges::max(windows, {}, &kernels::Window::end).end;
        std::vector<WordId> distinct;
        for (size_t i = std::ranges::min(windows, {}, &kernels::Window::begin).begin; i < end; ++i) {
            const WordId word = batch.words[i];
            if (indices[word] == 0) {
                distinct.push_back(word);
                indices[word] = distinct.size();
            }
            indices[vocabulary.size() + i] = indices[word] - 1;
        }
        for (const WordId word : distinct) indices[word] = 0;
        batch.words = &indices[vocabulary.size()];
        return distinct;
    }

    kernels::Loss update(Scratch& scratch, vectors::Chunk& chunk) override {
        kernels::Loss loss;
        for (size_t first = 0; first < scratch.plan.windows.size(); first += batchSize_) {
            kernels::WindowBatch batch = scratch.batch(chunk);
            batch.windows += first;
            batch.windowCount = std::min(batchSize_, batch.windowCount - first);
            const kernels::Loss own = updateBatch(batch, scratch);
            loss = {loss.total + own.total, loss.predictions + own.predictions};
        }
        return loss;
    }

    kernels::Loss updateBatch(kernels::WindowBatch batch, Scratch& scratch) {
        const std::vector<WordId> words = distinctWords(batch, scratch);
        const size_t stride = input_.columns();
        const size_t size = words.size() * stride;
        scratch.floats.resize(2 * size + kernels::rowAlignment);
        void* start = scratch.floats.data();
        size_t room = scratch.floats.size() * sizeof(float);
        auto* const means = static_cast<float*>(std::align(kernels::rowAlignment * sizeof(float), 0, start, room));
        float* const before = means + size;

        for (size_t i = 0; i < words.size(); ++i) {
            const auto own = rows_.of(words[i]);
            kernels::sumRows(input_.data(), stride, own.data(), nullptr, own.size(), means + i * stride);
            kernels::scale(means + i * stride, 1 / static_cast<float>(own.size()), stride);
        }
        std::copy_n(means, size, before);
        const kernels::Loss loss = kernels::trainSkipGram({means, output_.data(), stride}, batch);
        kernels::addScaled(means, -1, before, size);
        for (size_t i = words.size(); i-- > 0;) {
            const auto own = rows_.of(words[i]);
            kernels::addToRows(input_.data(), stride, own.data(), own.size(), means + i * stride);
        }
        return loss;
    }

    SubwordScheme scheme_;
    SubwordRows rows_;
    vectors::Rows input_;
    vectors::Rows output_;
    size_t batchSize_;
};

WindowRecipe::Sizes fastTextSizes(const Vocabulary& words, const Settings& settings) {
    const uint64_t embeddingSize = words.size() * settings.count("dim");
    const uint64_t pieces =
        SubwordRows(words.words, subwordScheme(settings), SubwordRows::Lead::Own).tableRows() * settings.count("dim");
    return {pieces + embeddingSize, pieces + embeddingSize, embeddingSize};
}

}  // namespace

Family fastTextFamily() {
    const Declaration shared = withHelp(vectors::sharedSettings(), "negative",
                                        "Negative samples for each prediction, drawn in proportion to count^0.5.");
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
        {makeWindowModel<FastText>, fastTextSizes});
}

}  // namespace lexiscope::word2vec

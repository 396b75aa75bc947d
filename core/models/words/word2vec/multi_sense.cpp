// Multi-sense skip-gram (Neelakantan, Shankar, Passos and McCallum 2014). A word has one context embedding and several
// senses, each with an embedding and the centroid of a cluster of contexts:
//
//     context = the mean of the window's embeddings;   sense = the one whose centroid is nearest by cosine
//     loss = -Σ log σ(context word · sense) - Σ log σ(-context word · sense of a negative sample)
//
// With --grow, a context far from every centroid starts a new sense. Unlike the paper, this code draws negative samples
// among senses, subtracts the global mean from each context, keeps centroids as moving averages, and starts clustering
// only after a fifth of training, when the context embeddings have become informative.

#include <algorithm>

#include "core/api/word_insides.h"
#include "core/eval/neighbours.h"
#include "core/kernels/neural.h"
#include "core/kernels/rows.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/words/vector_settings.h"
#include "core/models/words/word2vec/window_model.h"
#include "core/models/words/word2vec/word2vec.h"

namespace lexiscope::word2vec {
namespace {

/// Maps words to rows of the sense embedding matrix. The `ambiguous` most frequent words have several rows each.
struct SenseLayout {
    SenseLayout(size_t vocabulary, const Settings& settings)
        : senses(settings.count("senses")), ambiguous(std::min(vocabulary, settings.count("sense-words"))) {}

    size_t first(size_t word) const { return word + std::min(word, ambiguous) * (senses - 1); }

    size_t senses;
    size_t ambiguous;
};

/// Word embeddings together with an embedding for each sense.
class SenseVectors : public DenseVectors, public Senses {
public:
    SenseVectors(const Tensors& weights, const Settings& settings)
        : DenseVectors(weights, TextSettings(settings)),
          layout_(size(), settings),
          units_(layout_.first(size()), settings.count("dim")) {
        const Tensor& senses = tensorNamed(weights, "senses", 2);
        const Tensor& shares = tensorNamed(weights, "senses.shares", 2);
        requireShape(senses, "senses", {units_.rows(), units_.columns()});
        requireShape(shares, "senses.shares", {units_.rows(), 1});
        shares_.assign(shares.values<float>().begin(), shares.values<float>().end());
        std::ranges::copy(senses.values<float>(), units_.data());
        // Negative sampling gives all senses a common direction that carries no meaning, so the mean is subtracted.
        Vector mean(units_.columns());
        for (size_t sense = 0; sense < units_.rows(); ++sense)
            addScaled(mean, shares_[sense] / static_cast<float>(size()), units_.row(sense));
        for (size_t sense = 0; sense < units_.rows(); ++sense) {
            addScaled(units_.row(sense), -1, mean);
            normalise(units_.row(sense));
        }
    }

    std::vector<Sense> sensesOf(WordId word, size_t neighbours) const override {
        constexpr float minFraction = 0.02F;  // a sense that is hardly used has hardly been trained
        std::vector<Sense> senses;
        for (size_t own = layout_.first(word); own < layout_.first(word + 1); ++own) {
            if (shares_[own] < minFraction) continue;
            TopScores top(neighbours);
            for (WordId other = 0; other < size(); ++other) {
                float best = -INFINITY;
                for (size_t sense = layout_.first(other); other != word && sense < layout_.first(other + 1); ++sense) {
                    if (shares_[sense] >= minFraction) best = std::max(best, dot(units_.row(own), units_.row(sense)));
                }
                top.offer(other, best);
            }
            senses.push_back({shares_[own], {}});
            for (const Neighbour& near : top.best()) senses.back().nearest.push_back({near.word, near.score});
        }
        std::ranges::stable_sort(senses, std::greater(), &Sense::share);
        return senses;
    }

private:
    SenseLayout layout_;
    Matrix units_;
    Vector shares_;
};

class MultiSense : public WindowModel {
public:
    MultiSense(Vocabulary words, const Settings& settings)
        : WindowModel(std::move(words), {Architecture::SkipGram, settings}),
          layout_(vocabulary.size(), settings),
          newSenseBelow_(settings.flag("grow") ? std::optional(settings.real("new-sense")) : std::nullopt),
          contexts_(vocabulary.size(), options.dimension),
          senses_(layout_.first(vocabulary.size()), options.dimension),
          centres_(layout_.first(layout_.ambiguous) + 1, options.dimension),
          usage_(senses_.rows(), 2) {
        Random random(options.seed);
        contexts_.randomise(random, 1 / static_cast<float>(options.dimension));
        for (size_t word = 0; word < vocabulary.size(); ++word) share(layout_.first(word)) = 1;
    }

    Tensors weights() const override {
        Tensors weights = DenseVectors::store(vocabulary, contexts_.unpadded(), options.dimension);
        weights["senses"] = senses_.stored();
        Vector shares(usage_.rows());
        for (size_t sense = 0; sense < shares.size(); ++sense) shares[sense] = usage_.row(sense)[0];
        weights["senses.shares"] = Tensor::of(shares, {shares.size(), 1});
        return weights;
    }

    Tensors state() const override { return {{"centres", centres_.stored()}, {"usage", usage_.stored()}}; }

    void restore(const Snapshot& snapshot) override {
        contexts_.restore(snapshot.weights, "vectors");
        senses_.restore(snapshot.weights, "senses");
        centres_.restore(snapshot.state, "centres");
        usage_.restore(snapshot.state, "usage");
    }

private:
    static constexpr double warmUp = 0.2;

    float& share(size_t sense) { return usage_.row(sense)[0]; }
    float& uses(size_t sense) { return usage_.row(sense)[1]; }
    std::span<float> meanContext() { return centres_.row(centres_.rows() - 1); }

    static void moveTowards(std::span<float> point, std::span<const float> goal, float part) {
        kernels::scale(point.data(), 1 - part, point.size());
        addScaled(point, part, goal);
    }

    /// Samples one of a word's senses in proportion to how often each is used.
    size_t drawSense(WordId word, Random& random) {
        size_t sense = layout_.first(word);
        if (word >= layout_.ambiguous) return sense;
        for (float left = random.uniform(); sense + 1 < layout_.first(word + 1) && left > share(sense); ++sense)
            left -= share(sense);
        return sense;
    }

    size_t chooseSense(WordId word, std::span<const float> context, vectors::Chunk& chunk) {
        const size_t first = layout_.first(word);
        if (chunk.fraction < warmUp) return first + (newSenseBelow_ ? 0 : chunk.random.below(layout_.senses));
        size_t best = first;
        float nearest = -2;
        std::optional<size_t> unused;
        for (size_t sense = first; sense < first + layout_.senses; ++sense) {
            const float length = norm(centres_.row(sense));
            if (length == 0 && !unused) unused = sense;
            const float cosine = length > 0 ? dot(context, centres_.row(sense)) / length : -2;
            if (cosine > nearest) best = sense;
            nearest = std::max(nearest, cosine);
        }
        if (!unused || chunk.rate == 0 || nearest >= newSenseBelow_.value_or(1)) return best;
        if (best != *unused) std::ranges::copy(senses_.row(best), senses_.row(*unused).begin());
        return *unused;
    }

    void remember(WordId word, size_t chosen, std::span<const float> context) {
        uses(chosen) = std::min(uses(chosen) + 1, 100.0F);
        moveTowards(centres_.row(chosen), context, 1 / uses(chosen));
        const float part = std::max(0.002F, 1 / static_cast<float>(vocabulary.counts[word]));
        for (size_t sense = layout_.first(word); sense < layout_.first(word + 1); ++sense)
            share(sense) += part * ((sense == chosen ? 1.0F : 0.0F) - share(sense));
    }

    size_t senseIn(const kernels::Window& window, const Plan& plan, Vector& context, vectors::Chunk& chunk) {
        const WordId word = plan.words[window.centre];
        if (word >= layout_.ambiguous) return layout_.first(word);
        kernels::sumRows(contexts_.data(), context.size(), &plan.words[window.begin], nullptr,
                         window.end - window.begin, context.data());
        addScaled(context, -1, contexts_.row(word));
        kernels::scale(context.data(), 1 / static_cast<float>(window.end - window.begin - 1), context.size());
        if (chunk.rate > 0 && chunk.random.below(256) == 0) moveTowards(meanContext(), context, 0.01F);
        addScaled(context, -1, meanContext());
        kernels::scale(context.data(), 1 / std::max(norm(context), 1e-20F), context.size());
        const size_t sense = chooseSense(word, context, chunk);
        if (chunk.rate > 0) remember(word, sense, context);
        return sense;
    }

    kernels::Loss update(Scratch& scratch, vectors::Chunk& chunk) override {
        Plan& plan = scratch.plan;
        scratch.floats.resize(contexts_.columns());
        for (const kernels::Window& window : plan.windows) {
            plan.targets[window.firstTarget].row = senseIn(window, plan, scratch.floats, chunk);
            for (size_t noise = window.firstTarget + 1; noise < window.endTarget; ++noise)
                plan.targets[noise].row = drawSense(plan.targets[noise].row, chunk.random);
        }
        return kernels::trainSkipGram({contexts_.data(), senses_.data(), contexts_.columns()}, scratch.batch(chunk));
    }

    SenseLayout layout_;
    std::optional<double> newSenseBelow_;
    vectors::Rows contexts_;
    vectors::Rows senses_;
    vectors::Rows centres_;  ///< The last row is the mean of all contexts.
    vectors::Rows usage_;
};

WindowRecipe::Sizes multiSenseSizes(const Vocabulary& words, const Settings& settings) {
    const SenseLayout layout(words.size(), settings);
    const uint64_t vectors = (words.size() + layout.first(words.size())) * settings.count("dim");
    return {vectors, vectors, layout.first(layout.ambiguous) * settings.count("dim")};
}

}  // namespace

Family multiSenseFamily() {
    const Declaration own{
        Setting{"senses", "Senses", 3, "The number of senses for each frequent word; with --grow, the maximum."}
            .between(1, 20),
        Setting{"grow", "Grow senses", false,
                "Start with one sense, and add another when a context is far from all of a word's senses (NP-MSSG)."},
        Setting{"new-sense", "New-sense threshold", -0.2,
                "A new sense is created when a context's cosine to the nearest sense's centroid is below this."}
            .between(-1, 1)
            .asAdvanced(),
        Setting{"sense-words", "Words with senses", 10000,
                "Only this many of the most frequent words get more than one sense."}
            .atLeast(1)
            .asAdvanced()};
    return windowFamily(
        {.name = "multi-sense",
         .title = "Multi-sense",
         .summary = "Skip-gram with several sense embeddings for each word, among which the context chooses.",
         .capabilities = {Senses::capability},
         .declaration = withDefaults(vectors::sharedSettings(), {{"snapshots", 2}}) + own,
         .presets = {{"default", "Three senses for each frequent word."},
                     {"growing", "As many as a word needs, up to six.", {{"grow", true}, {"senses", 6}}},
                     tinyPreset()},
         .load = [](const Tensors& weights,
                    const Settings& settings) { return std::make_shared<SenseVectors>(weights, settings); }},
        {makeWindowModel<MultiSense>, multiSenseSizes});
}

}  // namespace lexiscope::word2vec

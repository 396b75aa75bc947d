// Multi-sense skip-gram (Neelakantan, Shankar, Passos and McCallum 2014). A word has one vector as context, and several
// senses, each with a vector and the centre of a cluster of contexts:
//
//     context = the mean of the window's vectors;   sense = that of the nearest centre, by cosine
//     loss = -Σ log σ(vector of a neighbour · sense) - Σ log σ(-vector of a neighbour · sense of a noise word)
//
// With --grow, a context that is far from every centre starts a new sense. Departures from the paper: noise is drawn
// among senses, not contexts; contexts are compared after the mean of all is taken away; centres forget old contexts;
// and senses are not told apart until a fifth of training has made the contexts mean something.

#include "core/kernels/neural.h"
#include "core/kernels/rows.h"
#include "core/models/words/vector_settings.h"
#include "core/models/words/word2vec/sense_vectors.h"
#include "core/models/words/word2vec/window_model.h"
#include "core/models/words/word2vec/word2vec.h"

namespace lexiscope::word2vec {
namespace {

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

    /// In proportion to its senses' shares.
    size_t drawSense(WordId word, Random& random) {
        size_t sense = layout_.first(word);
        if (word >= layout_.ambiguous) return sense;
        for (float left = random.uniform(); sense + 1 < layout_.first(word + 1) && left > share(sense); ++sense)
            left -= share(sense);
        return sense;
    }

    size_t chooseSense(WordId word, std::span<const float> context, vectors::Stretch& stretch) {
        const size_t first = layout_.first(word);
        if (stretch.fraction < warmUp) return first + (newSenseBelow_ ? 0 : stretch.random.below(layout_.senses));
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
        if (!unused || stretch.rate == 0 || nearest >= newSenseBelow_.value_or(1)) return best;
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

    size_t senseIn(const kernels::Window& window, const Plan& plan, Vector& context, vectors::Stretch& stretch) {
        const WordId word = plan.words[window.centre];
        if (word >= layout_.ambiguous) return layout_.first(word);
        kernels::sumRows(contexts_.data(), context.size(), &plan.words[window.begin], nullptr,
                         window.end - window.begin, context.data());
        addScaled(context, -1, contexts_.row(word));
        kernels::scale(context.data(), 1 / static_cast<float>(window.end - window.begin - 1), context.size());
        if (stretch.rate > 0 && stretch.random.below(256) == 0) moveTowards(meanContext(), context, 0.01F);
        addScaled(context, -1, meanContext());
        kernels::scale(context.data(), 1 / std::max(norm(context), 1e-20F), context.size());
        const size_t sense = chooseSense(word, context, stretch);
        if (stretch.rate > 0) remember(word, sense, context);
        return sense;
    }

    kernels::Loss update(Scratch& scratch, vectors::Stretch& stretch) override {
        Plan& plan = scratch.plan;
        scratch.floats.resize(contexts_.columns());
        for (const kernels::Window& window : plan.windows) {
            plan.targets[window.firstTarget].row = senseIn(window, plan, scratch.floats, stretch);
            for (size_t noise = window.firstTarget + 1; noise < window.endTarget; ++noise)
                plan.targets[noise].row = drawSense(plan.targets[noise].row, stretch.random);
        }
        return kernels::trainSkipGram({contexts_.data(), senses_.data(), contexts_.columns()}, scratch.batch(stretch));
    }

    SenseLayout layout_;
    std::optional<double> newSenseBelow_;
    vectors::Rows contexts_;
    vectors::Rows senses_;
    vectors::Rows centres_;  ///< And last, the mean of all contexts.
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
        Setting{"senses", "Senses", 3, "Vectors for each frequent word; when they grow, the most it may have."}.between(
            1, 20),
        Setting{"grow", "Grow senses", false,
                "Start with one sense, and add another when a context is far from all that a word has."},
        Setting{"new-sense", "New sense below", -0.2,
                "The cosine to the nearest sense's contexts under which a new one grows."}
            .between(-1, 1)
            .asAdvanced(),
        Setting{"sense-words", "Words with senses", 10000,
                "Only so many of the most frequent words have more than one."}
            .atLeast(1)
            .asAdvanced()};
    return windowFamily(
        {.name = "multi-sense",
         .title = "Multi-sense",
         .summary = "Skip-gram with several vectors for a word, of which its context chooses one.",
         .capabilities = {Senses::capability},
         .declaration = withDefaults(vectors::sharedSettings({"dim", "window", "epochs", "min-count", "negative",
                                                              "sample", "lr", "max-vocab", "snapshots"}),
                                     {{"snapshots", 2}}) +
                        own,
         .presets = {{"default", "Three senses for each frequent word."},
                     {"growing", "As many as a word needs, up to six.", {{"grow", true}, {"senses", 6}}},
                     tinyPreset()},
         .load = [](const Tensors& weights,
                    const Settings& settings) { return std::make_shared<SenseVectors>(weights, settings); }},
        {[](Vocabulary words, const Settings& settings) {
             return std::make_unique<MultiSense>(std::move(words), settings);
         },
         multiSenseSizes});
}

}  // namespace lexiscope::word2vec

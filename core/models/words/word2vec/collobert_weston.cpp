// The window network of Collobert and Weston (2008; Collobert et al. 2011) is trained with a ranking loss to score a
// real window of words above a corrupted copy, whose centre word is replaced:
//
//     score = u · hardtanh(W · [embeddings of the window] + b)
//     loss = max(0, 1 − score(real) + score(corrupt))
//
// Here each real window has several corrupted copies, which share the computation on the context. Subsampling and
// negative samples follow word2vec, whereas the paper samples uniformly and trains on far more text.

#include <cmath>

#include "core/base/per_thread.h"
#include "core/kernels/neural.h"
#include "core/kernels/products.h"
#include "core/kernels/rows.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/words/vector_settings.h"
#include "core/models/words/word2vec/window_model.h"
#include "core/models/words/word2vec/word2vec.h"

namespace lexiscope::word2vec {
namespace {

Options rankingOptions(const Settings& settings) {
    Options options(Architecture::Cbow, settings);
    options.fixedWindow = true;
    return options;
}

class CollobertWeston : public WindowModel {
public:
    CollobertWeston(Vocabulary words, const Settings& settings)
        : WindowModel(std::move(words), rankingOptions(settings)),
          dim_(options.dimension),
          hidden_(settings.count("hidden")),
          width_(2 * options.window * dim_ + 1),
          embedding_(vocabulary.size(), dim_),
          padding_(1, dim_),
          layer_(width_ + dim_ + 1, hidden_) {
        Random random(options.seed);
        embedding_.randomise(random, 0.1F);
        layer_.randomise(random, std::sqrt(3 / static_cast<float>(hidden_)));
    }

    double untrainedLoss() const override { return static_cast<double>(options.negatives); }
    Tensors weights() const override { return DenseVectors::store(vocabulary, embedding_.unpadded(), dim_); }
    Tensors state() const override { return {{"edge", padding_.stored()}, {"layer", layer_.stored()}}; }

    void restore(const Snapshot& snapshot) override {
        embedding_.restore(snapshot.weights, "vectors");
        padding_.restore(snapshot.state, "edge");
        layer_.restore(snapshot.state, "layer");
    }

private:
    /// Every window updates the dense layers, so their learning rate is this fraction of the embeddings'.
    static constexpr float denseLrMultiplier = 0.02F;

    /// A batch of windows with their centre words: for each window the real word, then its negative samples.
    struct Batch {
        std::span<const kernels::Window> windows;
        std::span<const Target> middles;
        std::vector<float*> sources;  ///< The embedding row of each context word, then of each centre word.
        Vector contexts;              // (windows, 2 * reach * dim + 1)
        Vector centres;               // (middles, dim)
        Vector shared;                // (windows, hidden)
        Vector sums;                  // (middles, hidden)
        Vector scorerStep;
    };

    kernels::View contextWeights() const { return {layer_.data(), width_, hidden_, layer_.columns()}; }
    kernels::View centreWeights() const { return {layer_.row(width_).data(), dim_, hidden_, layer_.columns()}; }
    std::span<float> scorer() { return layer_.row(width_ + dim_).first(hidden_); }

    void gather(const Plan& plan, Batch& batch) {
        batch.sources.clear();
        batch.contexts.clear();
        batch.centres.clear();
        const auto take = [&](float* row, Vector& into) {
            into.insert(into.end(), row, row + dim_);
            batch.sources.push_back(row);
        };
        const auto reach = static_cast<int64_t>(options.window);
        for (const kernels::Window& window : batch.windows) {
            for (int64_t position = window.centre - reach; position <= window.centre + reach; ++position) {
                const bool inside = position >= window.begin && position < window.end;
                if (position != window.centre)
                    take(inside ? embedding_.row(plan.words[position]).data() : padding_.data(), batch.contexts);
            }
            batch.contexts.push_back(1);
        }
        for (const Target& middle : batch.middles) take(embedding_.row(middle.row).data(), batch.centres);
    }

    /// Returns the ranking loss, and overwrites `sums` and `shared` with −learning rate × their gradients.
    double rank(Batch& batch, float rate) {
        const std::span<const float> weights = scorer();
        batch.scorerStep.assign(hidden_, 0);
        Vector scores;
        double loss = 0;
        for (size_t w = 0; w < batch.windows.size(); ++w) {
            const kernels::Window& window = batch.windows[w];
            const std::span shared(&batch.shared[w * hidden_], hidden_);
            float* const sums = &batch.sums[(window.firstTarget - batch.windows[0].firstTarget) * hidden_];
            scores.resize(window.endTarget - window.firstTarget);
            for (size_t m = 0; m < scores.size(); ++m) {
                kernels::addClamped(sums + m * hidden_, shared.data(), hidden_);
                scores[m] = dot({sums + m * hidden_, hidden_}, weights);
            }
            std::ranges::fill(shared, 0);
            float violations = 0;
            for (size_t m = scores.size(); m-- > 0;) {
                const bool violates = m > 0 && 1 - scores[0] + scores[m] > 0;
                loss += violates ? 1 - scores[0] + scores[m] : 0;
                violations += violates ? 1 : 0;
                const float step = m == 0 ? rate * violations : violates ? -rate : 0;
                const std::span own(sums + m * hidden_, hidden_);
                addScaled(batch.scorerStep, step, own);
                kernels::clampedBackward(own.data(), step, weights.data(), hidden_);
                addScaled(shared, 1, own);
            }
        }
        return loss;
    }

    /// The backward pass of one linear layer. Updates its weights and the `count` embeddings in each row of `inputs`.
    void backward(const Vector& inputs, Vector& outputSteps, kernels::View weights, size_t count,
                  float* const*& sources) {
        const kernels::View steps{outputSteps.data(), outputSteps.size() / hidden_, hidden_};
        static PerThread<Vector> buffers;
        Vector& inputSteps = buffers.localData();
        inputSteps.resize(inputs.size());
        kernels::matmul(steps, weights.transposed(), {inputSteps.data(), weights.rows});
        kernels::scale(outputSteps.data(), denseLrMultiplier, outputSteps.size());
        kernels::matmul(kernels::View{inputs.data(), steps.rows, weights.rows}.transposed(), steps,
                        kernels::Destination::adding(layer_.data() + (weights.data - layer_.data()), layer_.columns()));
        for (size_t row = 0; row < steps.rows; ++row) {
            for (size_t first = 0; first < count * dim_; first += dim_)
                addScaled({*sources++, dim_}, 1, {&inputSteps[row * weights.rows + first], dim_});
        }
    }

    kernels::Loss update(Scratch& scratch, vectors::Chunk& chunk) override {
        constexpr size_t batchSize = 48;
        const Plan& plan = scratch.plan;
        kernels::Loss loss{0, plan.windows.size()};
        Batch batch;
        for (size_t first = 0; first < plan.windows.size(); first += batchSize) {
            batch.windows = std::span(plan.windows).subspan(first, std::min(batchSize, plan.windows.size() - first));
            batch.middles = {&plan.targets[batch.windows.front().firstTarget],
                             &plan.targets[batch.windows.back().endTarget]};
            gather(plan, batch);
            batch.shared.resize(batch.windows.size() * hidden_);
            batch.sums.resize(batch.middles.size() * hidden_);
            kernels::matmul({batch.contexts.data(), batch.windows.size(), width_}, contextWeights(),
                            {batch.shared.data(), hidden_});
            kernels::matmul({batch.centres.data(), batch.middles.size(), dim_}, centreWeights(),
                            {batch.sums.data(), hidden_});
            loss.total += rank(batch, chunk.rate);
            if (chunk.rate == 0) continue;
            float* const* sources = batch.sources.data();
            backward(batch.contexts, batch.shared, contextWeights(), 2 * options.window, sources);
            backward(batch.centres, batch.sums, centreWeights(), 1, sources);
            addScaled(scorer(), denseLrMultiplier, batch.scorerStep);
        }
        return loss;
    }

    size_t dim_;
    size_t hidden_;
    size_t width_;  ///< The size of the concatenated context, plus 1 for the bias.
    vectors::Rows embedding_;
    vectors::Rows padding_;  ///< The padding embedding for positions outside the sentence.
    vectors::Rows layer_;    ///< W for the context, b, W for the centre word, and u.
};

WindowRecipe::Sizes rankingSizes(const Vocabulary& words, const Settings& settings) {
    const uint64_t embeddingSize = words.size() * settings.count("dim");
    const uint64_t layer = ((2 * settings.count("window") + 1) * settings.count("dim") + 2) * settings.count("hidden");
    return {embeddingSize + layer, embeddingSize, layer};
}

}  // namespace

Family collobertWestonFamily() {
    Declaration settings =
        vectors::sharedSettings({"dim"}) +
        Declaration{Setting{"hidden", "Hidden size", 64, "The size of the hidden layer."}.between(1, 10000)} +
        vectors::sharedSettings(
            {"window", "epochs", "min-count", "negative", "sample", "lr", "max-vocab", "snapshots"});
    settings = withHelp(settings, "window", "The number of context words on each side of the centre word.");
    settings = withHelp(settings, "negative", "The number of corrupted windows for each real window.");
    return windowFamily(
        {.name = "collobert-weston",
         .title = "Collobert–Weston",
         .summary = "A small network that learns to rank a real window of words above one with a wrong centre word.",
         .declaration =
             withDefaults(settings, {{"dim", 48}, {"window", 3}, {"epochs", 5}, {"negative", 4}, {"lr", 0.02}}),
         .presets = {{"default", "Windows of seven words."}, tinyPreset()},
         .load = [](const Tensors& weights,
                    const Settings& own) { return std::make_shared<DenseVectors>(weights, TextSettings(own)); }},
        {makeWindowModel<CollobertWeston>, rankingSizes});
}

}  // namespace lexiscope::word2vec

#include "core/models/words/word2vec/word2vec.h"

#include <cmath>

#include "core/kernels/neural.h"
#include "core/kernels/products.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/words/vector_settings.h"
#include "core/models/words/word2vec/textbook.h"
#include "core/models/words/word2vec/window_model.h"
#include "core/models/words/word2vec/worked_update.h"

namespace lexiscope::word2vec {
namespace {

constexpr size_t maxSoftmaxWords = 10000;

/// word2vec's input and output embedding matrices. The input matrix starts small and random, and the output at zero.
class Network : public WindowModel {
public:
    Network(Vocabulary words, const Options& chosen, bool addsOutput)
        : WindowModel(std::move(words), chosen),
          addsOutput_(addsOutput),
          input_(vocabulary.size(), options.dimension),
          output_(vocabulary.size(), options.dimension) {
        Random random(options.seed);
        input_.randomise(random, 1 / static_cast<float>(options.dimension));
    }

    double untrainedLoss() const override {
        return options.goal == Options::Goal::Softmax ? std::log(vocabulary.size()) : WindowModel::untrainedLoss();
    }
    Tensors weights() const override {
        return DenseVectors::store(vocabulary, addsOutput_ ? summedEmbeddings() : input_.unpadded(), options.dimension);
    }
    Tensors state() const override {
        Tensors all{{"output", output_.stored()}};
        if (addsOutput_) all["input"] = input_.stored();
        return all;
    }
    void restore(const Snapshot& snapshot) override {
        addsOutput_ ? input_.restore(snapshot.state, "input") : input_.restore(snapshot.weights, "vectors");
        output_.restore(snapshot.state, "output");
    }

private:
    /// Adds each word's input and output embeddings at unit length (Levy, Goldberg and Dagan 2015). Output embeddings
    /// all point nearly one way, which would raise every cosine, so the mean over the words is subtracted.
    Vector summedEmbeddings() const {
        const size_t size = options.dimension;
        Vector sums = input_.unpadded();  // (words, size)
        Vector mean(size);
        for (size_t word = 0; word < vocabulary.size(); ++word) {
            const std::span sum(&sums[word * size], size);
            Vector output(output_.row(word).data(), output_.row(word).data() + size);
            normalise(sum);
            normalise(output);
            addScaled(sum, 1, output);
            addScaled(mean, 1 / static_cast<float>(vocabulary.size()), sum);
        }
        for (size_t word = 0; word < vocabulary.size(); ++word) addScaled({&sums[word * size], size}, -1, mean);
        return sums;
    }

    kernels::Loss update(Scratch& scratch, vectors::Chunk& chunk) override {
        const Objective& objective = planner.objective();
        const kernels::Tables tables{input_.data(), output_.data(), input_.columns(), objective.offsets()};
        const kernels::WindowBatch batch = scratch.batch(chunk);

        if (options.goal == Options::Goal::Softmax) return updateBySoftmax(batch, scratch.floats);
        if (options.textbook) {
            return trainTextbook(options.architecture, tables, batch, [&](const kernels::Window& window) {
                Target* fresh = scratch.plan.targets.data();
                const auto noise = [&] { return objective.drawNegative(chunk.random); };
                return std::span(fresh, objective.writeTargets(batch.words[window.centre], noise, fresh));
            });
        }
        if (options.architecture == Architecture::SkipGram) return kernels::trainSkipGram(tables, batch);
        scratch.floats.resize(tables.stride + kernels::rowAlignment + objective.maxTargets());
        return kernels::trainCbow(tables, batch, options.dimension, scratch.floats.data());
    }

    kernels::Loss updateBySoftmax(const kernels::WindowBatch& batch, Vector& floats) {
        const bool skipGram = options.architecture == Architecture::SkipGram;
        kernels::Loss loss;
        for (const kernels::Window& window : std::span(batch.windows, batch.windowCount)) {
            std::vector<uint32_t> contexts(batch.words + window.begin, batch.words + window.end);
            contexts.erase(contexts.begin() + (window.centre - window.begin));
            const size_t together = skipGram && options.textbook ? 1 : contexts.size();
            for (size_t first = 0; first < contexts.size(); first += together) {
                loss.total += predictBySoftmax(std::span(contexts).subspan(first, together), batch.words[window.centre],
                                               batch.rate, floats);
            }
            loss.predictions += skipGram ? contexts.size() : 1;
        }
        return loss;
    }

    double predictBySoftmax(std::span<const uint32_t> contexts, WordId word, float rate, Vector& floats) {
        const size_t count = options.architecture == Architecture::SkipGram ? contexts.size() : 1;
        const size_t stride = input_.columns();
        const size_t words = vocabulary.size();
        floats.assign(count * (2 * stride + words), 0);
        float* const hidden = floats.data();
        float* const steps = hidden + count * stride;
        float* const errors = steps + count * stride;
        for (size_t i = 0; i < contexts.size(); ++i) {
            addScaled({hidden + i % count * stride, stride},
                      static_cast<float>(count) / static_cast<float>(contexts.size()), input_.row(contexts[i]));
        }
        const kernels::View outputs{output_.data(), words, stride};
        kernels::matmul({hidden, count, stride}, outputs.transposed(), {errors, words});
        double loss = 0;
        for (float* own = errors; own < errors + count * words; own += words) {
            const float score = own[word];
            const auto [shift, sum] = kernels::exponentiate(own, 1, words);
            loss += shift + std::log(sum) - score;
            kernels::scale(own, -rate / sum, words);
            own[word] += rate;
        }
        const kernels::View all{errors, count, words};
        kernels::matmul(all, outputs, {steps, stride});
        kernels::matmul(all.transposed(), {hidden, count, stride},
                        kernels::Destination::adding(output_.data(), stride));
        for (size_t i = 0; i < contexts.size(); ++i)
            addScaled(input_.row(contexts[i]), 1, {steps + i % count * stride, stride});
        return loss;
    }

    bool addsOutput_;
    vectors::Rows input_;
    vectors::Rows output_;
};

Declaration declaration(double rate) {
    const Declaration objective{
        Setting{"objective", "Objective", "negative",
                "Negative sampling, hierarchical softmax over a Huffman tree, noise-contrastive estimation, or the "
                "full softmax for a small vocabulary."}
            .oneOf({"negative", "hierarchical", "nce", "softmax"})};
    const Declaration update{
        Setting{"update", "Update", "batched",
                "batched reuses negative samples; textbook draws them anew and updates pair by pair, far more slowly."}
            .oneOf({"batched", "textbook"})
            .asAdvanced(),
        Setting{"embedding", "Embedding", "input",
                "A word's vector is its input embedding, or the sum of its input and output embeddings."}
            .oneOf({"input", "sum"})
            .asAdvanced(),
    };
    return withDefaults(vectors::sharedSettings({"dim", "window", "epochs", "min-count"}) + objective +
                            vectors::sharedSettings({"negative", "sample", "lr", "max-vocab", "snapshots"}) + update,
                        {{"lr", rate}});
}

WindowRecipe::Sizes embeddingSizes(const Vocabulary& words, const Settings& settings) {
    if (settings.text("objective") == "softmax" && words.size() > maxSoftmaxWords) {
        throw Error(
            "The full softmax scores all {} for every prediction, {} times the work of negative sampling, and is "
            "offered for up to {}. Use --max-vocab {}, or --objective hierarchical, nce or negative.",
            countOf(words.size(), "word"), withCommas(words.size() / (settings.count("negative") + 1)),
            withCommas(maxSoftmaxWords), maxSoftmaxWords);
    }
    const uint64_t embeddingSize = words.size() * settings.count("dim");
    const bool sums = settings.text("embedding") == "sum";
    if (sums && settings.text("objective") == "hierarchical")
        throw UsageError(
            "The hierarchical softmax gives no word an output embedding, so it cannot go with --embedding sum.");
    return {2 * embeddingSize, embeddingSize, (sums ? 2 : 1) * embeddingSize};
}

Family family(Architecture architecture, Family described) {
    described.capabilities = {Stepwise::capability};
    const std::vector<Preset> own = std::move(described.presets);
    described.presets = {
        {"default", "Good vectors from a few million words, in seconds."},
        {"classic",
         "The defaults of gensim, for comparing with published figures.",
         {{"window", 5}, {"epochs", 5}, {"sample", 1e-3}, {"lr", 0.025}}},
        {"thorough",
         "Larger embeddings and more epochs, for tens of millions of words.",
         {{"dim", 300}, {"epochs", 20}, {"negative", 7}}},
        tinyPreset(),
    };
    described.presets.insert(described.presets.end(), own.begin(), own.end());
    described.lossSettings = {"objective"};
    described.load = [=](const Tensors& weights, const Settings& settings) {
        return std::make_shared<TrainedVectors>(weights, architecture, settings);
    };
    const auto make = [=](Vocabulary words, const Settings& settings) {
        Options options(architecture, settings);
        options.rollingNoise = architecture == Architecture::Cbow && !options.textbook;
        return std::make_unique<Network>(std::move(words), options, settings.text("embedding") == "sum");
    };
    return windowFamily(described, {make, embeddingSizes});
}

}  // namespace

Family skipGramFamily() {
    return family(Architecture::SkipGram,
                  {.name = "skipgram",
                   .title = "Skip-gram",
                   .summary = "Word embeddings trained to tell real context words from randomly sampled ones.",
                   .declaration = declaration(0.025)});
}

Family cbowFamily() {
    return family(
        Architecture::Cbow,
        {.name = "cbow",
         .title = "CBOW",
         .summary = "Word embeddings trained to predict a word from the mean of its context words.",
         .declaration = declaration(0.05),
         .presets = {{"best",
                      "The recipe of the starter vectors, for tens of millions of words.",
                      {{"dim", 300}, {"window", 10}, {"negative", 10}, {"epochs", 15}, {"embedding", "sum"}}}}});
}

}  // namespace lexiscope::word2vec

#include "core/models/words/word2vec/network.h"

#include <cmath>

#include "core/kernels/neural.h"
#include "core/kernels/products.h"
#include "core/models/common/dense_vectors.h"
#include "core/models/words/word2vec/textbook.h"

namespace lexiscope::word2vec {

Network::Network(Vocabulary words, const Options& chosen)
    : WindowModel(std::move(words), chosen),
      input_(vocabulary.size(), options.dimension),
      output_(vocabulary.size(), options.dimension) {
    Random random(options.seed);
    input_.randomise(random, 1 / static_cast<float>(options.dimension));
}

kernels::Loss Network::update(Scratch& scratch, vectors::Stretch& stretch) {
    const Objective& objective = planner.objective();
    const kernels::Tables tables{input_.data(), output_.data(), input_.columns(), objective.offsets()};
    const kernels::WindowBatch batch = scratch.batch(stretch);
    if (options.goal == Options::Goal::Softmax) return updateBySoftmax(batch, scratch.floats);
    if (options.textbook) {
        return trainTextbook(options.architecture, tables, batch, [&](const kernels::Window& window) {
            Target* fresh = scratch.plan.targets.data();
            const auto noise = [&] { return objective.drawNoise(stretch.random); };
            return std::span(fresh, objective.writeTargets(batch.words[window.centre], noise, fresh));
        });
    }
    if (options.architecture == Architecture::SkipGram) return kernels::trainSkipGram(tables, batch);
    scratch.floats.resize(2 * tables.stride);
    return kernels::trainCbow(tables, batch, scratch.floats.data());
}

kernels::Loss Network::updateBySoftmax(const kernels::WindowBatch& batch, Vector& floats) {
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

double Network::predictBySoftmax(std::span<const uint32_t> contexts, WordId word, float rate, Vector& floats) {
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
    kernels::matmul(all.transposed(), {hidden, count, stride}, kernels::Destination::adding(output_.data(), stride));
    for (size_t i = 0; i < contexts.size(); ++i)
        addScaled(input_.row(contexts[i]), 1, {steps + i % count * stride, stride});
    return loss;
}

double Network::untrainedLoss() const {
    return options.goal == Options::Goal::Softmax ? std::log(vocabulary.size()) : WindowModel::untrainedLoss();
}

Tensors Network::weights() const {
    return DenseVectors::store(vocabulary, input_.unpadded(), options.dimension);
}

void Network::restore(const Snapshot& snapshot) {
    input_.restore(snapshot.weights, "vectors");
    output_.restore(snapshot.state, "output");
}

}  // namespace lexiscope::word2vec

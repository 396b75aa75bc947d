#include "core/models/words/word2vec/textbook.h"

#include <cmath>
#include <vector>

namespace lexiscope::word2vec {
namespace {

/// Takes one SGD step in which the mean of `contexts` predicts `targets`. Returns the loss before the update.
double predict(const kernels::Tables& tables, std::span<float* const> contexts,
               std::span<const kernels::Target> targets, float rate) {
    const size_t size = tables.stride;
    std::vector<float> hidden(size);
    for (const float* context : contexts) {
        for (size_t i = 0; i < size; ++i) hidden[i] += context[i] / static_cast<float>(contexts.size());
    }

    double loss = 0;
    std::vector<float> hiddenStep(size);
    for (const kernels::Target& target : targets) {
        float* output = tables.output + target.row * size;
        double score = tables.offsets != nullptr ? -tables.offsets[target.row] : 0;
        for (size_t i = 0; i < size; ++i) score += hidden[i] * output[i];
        const double probability = 1 / (1 + std::exp(-score));
        loss += std::log1p(std::exp(target.label > 0 ? -score : score));

        const auto error = static_cast<float>(rate * (target.label - probability));
        for (size_t i = 0; i < size; ++i) {
            hiddenStep[i] += error * output[i];
            output[i] += error * hidden[i];
        }
    }

    for (float* context : contexts) {
        for (size_t i = 0; i < size; ++i) context[i] += hiddenStep[i];
    }
    return loss;
}

}  // namespace

kernels::Loss trainTextbook(Architecture architecture, const kernels::Tables& tables, const kernels::WindowBatch& batch,
                            const TargetSource& targetsOf) {
    kernels::Loss loss;
    std::vector<float*> contexts;
    for (const kernels::Window& window : std::span(batch.windows, batch.windowCount)) {
        contexts.clear();
        for (uint32_t position = window.begin; position < window.end; ++position) {
            if (position != window.centre) contexts.push_back(tables.input + batch.words[position] * tables.stride);
        }
        // Skip-gram makes a prediction for each pair, and CBOW one for the window. Like word2vec.c, skip-gram makes the
        // update in which a word predicts its neighbour when the window is centred on that neighbour. Each word is in
        // its neighbours' windows, so these are the paper's predictions in another order.
        const size_t together = architecture == Architecture::SkipGram ? 1 : contexts.size();
        for (size_t first = 0; first < contexts.size(); first += together) {
            loss.total += predict(tables, std::span(contexts).subspan(first, together), targetsOf(window), batch.rate);
            ++loss.predictions;
        }
    }
    return loss;
}

}  // namespace lexiscope::word2vec

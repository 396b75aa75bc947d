#include "core/models/word2vec/network.h"

#include <cmath>
#include <numbers>

#include "core/models/vectors/dense_vectors.h"
#include "core/models/word2vec/textbook.h"

namespace lexiscope::word2vec {

size_t Network::paddedSize(size_t dimension) {
    return (dimension + kernels::rowAlignment - 1) / kernels::rowAlignment * kernels::rowAlignment;
}

Network::Network(Vocabulary vocabulary, const Options& options)
    : vocabulary_(std::move(vocabulary)),
      options_(options),
      planner_(vocabulary_, options),
      input_(vocabulary_.size(), paddedSize(options.dimension)),
      output_(vocabulary_.size(), paddedSize(options.dimension)) {
    Random random(options.seed);
    const float scale = 1 / static_cast<float>(options.dimension);
    for (size_t word = 0; word < vocabulary_.size(); ++word) {
        for (float& value : input_.row(word).first(options.dimension)) value = (2 * random.uniform() - 1) * scale;
    }
}

kernels::Loss Network::step(const Sentences& text, Step step, Scratch& scratch) {
    Plan& plan = scratch.plan;
    planner_.plan(text, step.begin, step.end, step.random, plan);
    const kernels::Tables tables{input_.data(), output_.data(), input_.columns()};
    const kernels::WindowBatch batch{plan.words.data(),   plan.targets.data(), plan.windows.data(),
                                     plan.windows.size(), step.rate,           step.measureEvery};
    if (options_.textbook) {
        return trainTextbook(options_.architecture, tables, batch, [&](const kernels::Window& window) {
            Target* fresh = plan.targets.data();
            const Objective& objective = planner_.objective();
            return std::span(fresh,
                             objective.writeTargets(
                                 plan.words[window.centre], [&] { return objective.drawNoise(step.random); }, fresh));
        });
    }
    if (options_.architecture == Architecture::SkipGram) return kernels::trainSkipGram(tables, batch);
    scratch.floats.resize(2 * tables.stride);
    return kernels::trainCbow(tables, batch, scratch.floats.data());
}

double Network::untrainedLoss() const {
    return static_cast<double>(planner_.objective().mostTargets()) * std::numbers::ln2;
}

bool Network::isFinite() const {
    const std::span all(input_.data(), input_.rows() * input_.columns());
    return std::isfinite(dot(all, all));
}

std::vector<float> Network::unpadded(const Matrix& table) const {
    std::vector<float> rows;
    rows.reserve(table.rows() * options_.dimension);
    for (size_t word = 0; word < table.rows(); ++word) {
        const auto row = table.row(word).first(options_.dimension);
        rows.insert(rows.end(), row.begin(), row.end());
    }
    return rows;
}

Tensors Network::weights() const {
    return DenseVectors::store(vocabulary_, unpadded(input_), options_.dimension);
}

Tensors Network::state() const {
    return {{"output", Tensor::of(unpadded(output_), {output_.rows(), options_.dimension})}};
}

void Network::restore(const Snapshot& snapshot) {
    const auto copy = [&](const Tensor& stored, Matrix& table) {
        if (stored.shape != std::vector{table.rows(), options_.dimension}) {
            throw Error("The snapshot does not fit the run's vocabulary. Duplicate the run to train it afresh.");
        }
        for (size_t word = 0; word < table.rows(); ++word) {
            std::ranges::copy(stored.values<float>().subspan(word * options_.dimension, options_.dimension),
                              table.row(word).begin());
        }
    };
    copy(tensorNamed(snapshot.weights, "vectors", 2), input_);
    copy(tensorNamed(snapshot.state, "output", 2), output_);
}

}  // namespace lexiscope::word2vec

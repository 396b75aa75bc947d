#include "core/nn/learner.h"

#include <QScopeGuard>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/base/threads.h"
#include "core/kernels/neural.h"
#include "core/nn/precision.h"

namespace lexiscope::nn {
namespace {

std::string memoryName(size_t shard, size_t layer) {
    return fmt::format("memory.{}.{}", shard, layer);
}

}  // namespace

Learner::Learner(Objective& objective, const Settings& settings)
    : objective_(objective),
      batch_(settings.count("batch")),
      threads_(static_cast<int>(settings.count("threads"))),
      precision_(precisionNamed(settings.text("precision"))),
      random_(Random(settings.count("seed")).fork(stableHash("steps"))),
      optimiser_(objective.parameters(), settings) {
    split(shardCount(objective, settings));
}

void Learner::split(size_t shards) {
    workers_.clear();
    for (size_t i = 0; i < shards; ++i)
        workers_.emplace_back(objective_.parameters(), Shard{batch_ * i / shards, batch_ * (i + 1) / shards});
}

size_t Learner::shardCount(Objective& objective, const Settings& settings) {
    if (settings.count("shards") > 0) return std::min(settings.count("shards"), settings.count("batch"));
    // Each shard's gradients must be cleared and added up, which only pays if it has enough tokens for the number of
    // weights. A second shard pays soonest, since every laptop has two cores.
    constexpr size_t tokensForTwo = 192;
    constexpr size_t weightsForAToken = 10'000;
    constexpr size_t mostGradients = 100'000'000;
    const size_t tokens = objective.tokensPerStep();
    const size_t weights = objective.parameters().count() + 1;
    const size_t tokensForEach = std::max<size_t>(256, weights / weightsForAToken);
    const size_t worthwhile = std::min({tokens / tokensForEach, mostGradients / weights, size_t{16}});
    // A power of two keeps two, four or eight cores evenly busy.
    return std::bit_floor(
        std::min(std::max<size_t>(worthwhile, tokens < tokensForTwo ? 1 : 2), settings.count("batch")));
}

std::pair<double, size_t> Learner::differentiate(uint64_t index) {
    objective_.prepare(index);
    parallelFor(
        workers_.size(), 1,
        [&](size_t shard, size_t) {
            kernels::setMatmulPrecision(precision_);
            const auto exactAgain = qScopeGuard([] { kernels::setMatmulPrecision(kernels::Precision::Float32); });
            Worker& worker = workers_[shard];
            worker.tape.regroupMemory();
            worker.tape.random = random_.fork(index).fork(shard);
            const Value losses = objective_.losses(worker.tape, index, worker.shard);
            worker.loss = std::accumulate(losses.data(), losses.data() + losses.size(), 0.0);
            worker.predictions = losses.size();
            worker.tape.backward(losses);
        },
        threads_);
    double loss = 0;
    size_t predictions = 0;
    for (const Worker& worker : workers_) {
        loss += worker.loss;
        predictions += worker.predictions;
    }
    return {loss / static_cast<double>(predictions), predictions};
}

double Learner::step(uint64_t index, double learningRate) {
    const auto [loss, predictions] = differentiate(index);
    std::vector<Gradients*> sums;
    sums.reserve(workers_.size());
    for (Worker& worker : workers_) sums.push_back(&worker.gradients);
    return std::isfinite(loss) && optimiser_.step(sums, predictions, learningRate, index + 1) ? loss : NAN;
}

double Learner::lossAt(uint64_t index) {
    std::vector<Shard> before;
    before.reserve(workers_.size());
    for (const Worker& worker : workers_) before.push_back(worker.shard);
    const double loss = differentiate(index).first;
    for (size_t i = 0; i < before.size(); ++i) workers_[i].shard = std::move(before[i]);
    return loss;
}

void Learner::releaseActivations() {
    constexpr size_t worthRetaking = 100'000'000;
    for (Worker& worker : workers_) {
        if (worker.tape.bytesTaken() > worthRetaking) worker.tape.releaseMemory();
    }
}

void Learner::average() {
    Parameters& parameters = objective_.parameters();
    if (averaged_++ == 0) mean_ = Matrix(1, parameters.paddedCount());
    const float share = 1 / static_cast<float>(averaged_);
    parallelFor(mean_.columns(), 1 << 16, [&](size_t begin, size_t end) {
        kernels::scale(mean_.data() + begin, 1 - share, end - begin);
        kernels::addScaled(mean_.data() + begin, share, parameters.writable({0}) + begin, end - begin);
    });
}

Tensors Learner::weights() const {
    return isAveraging() ? objective_.parameters().tensorsIn(mean_.data()) : objective_.parameters().tensors();
}

size_t Learner::tokens() const {
    size_t total = 0;
    for (const Worker& worker : workers_) total += worker.shard.tokens;
    return total;
}

Tensors Learner::state() const {
    Tensors result = optimiser_.state();
    if (isAveraging()) {
        result["averaged"] = Tensor::of(std::vector{averaged_});
        result["latest"] = Tensor::over({objective_.parameters().writable({0}), mean_.columns()}, {mean_.columns()});
    }
    for (size_t shard = 0; shard < workers_.size(); ++shard) {
        const RecurrentState& own = workers_[shard].shard.state;
        for (size_t layer = 0; layer < own.size(); ++layer) result[memoryName(shard, layer)] = Tensor::of(own[layer]);
    }
    return result;
}

void Learner::restore(const Tensors& state) {
    optimiser_.restore(state);
    if (state.contains("averaged")) {
        average();
        requireShape(state.at("averaged"), "averaged", {1});
        averaged_ = state.at("averaged").values<uint64_t>()[0];
        requireShape(tensorNamed(state, "latest", 1), "latest", {mean_.columns()});
        std::ranges::copy(state.at("latest").values<float>(), objective_.parameters().writable({0}));
    }
    // A recurrent state belongs to the sequences of its shard, so the run goes on in the shards that saved it.
    size_t saved = 0;
    while (state.contains(memoryName(saved, 0))) ++saved;
    if (saved > 0 && saved != workers_.size()) split(std::min(saved, batch_));
    for (size_t shard = 0; shard < workers_.size(); ++shard) {
        RecurrentState& memory = workers_[shard].shard.state;
        while (state.contains(memoryName(shard, memory.size()))) {
            const auto values = state.at(memoryName(shard, memory.size())).values<float>();
            memory.emplace_back(values.begin(), values.end());
        }
    }
}

}  // namespace lexiscope::nn

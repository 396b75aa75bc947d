#include "core/nn/learner.h"

#include <QScopeGuard>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/threads.h"
#include "core/kernels/neural.h"

namespace lexiscope::nn {
namespace {

std::string memoryName(size_t shard, size_t layer) {
    return fmt::format("memory.{}.{}", shard, layer);
}

}  // namespace

Learner::Learner(Objective& objective, const Settings& settings)
    : objective_(objective),
      rounds_(settings.text("precision") == "bfloat16"),
      random_(Random(settings.count("seed")).fork(stableHash("steps"))),
      optimiser_(objective.parameters(), settings) {
    const size_t shards = shardCount(objective, settings);
    const size_t batch = settings.count("batch");
    for (size_t i = 0; i < shards; ++i)
        workers_.emplace_back(objective.parameters(), Shard{batch * i / shards, batch * (i + 1) / shards});
}

size_t Learner::shardCount(const Objective& objective, const Settings& settings) {
    // With fewer tokens than this, adding up a thread's gradients costs more than the thread saves.
    constexpr size_t fewestTokens = 96;
    return std::clamp<size_t>(objective.tokensPerStep() / fewestTokens, 1,
                              std::min(settings.count("threads"), settings.count("batch")));
}

double Learner::step(uint64_t index, double rate) {
    objective_.prepare(index);
    parallelFor(workers_.size(), 1, [&](size_t shard, size_t) {
        kernels::roundProducts(rounds_);
        const auto exactAgain = qScopeGuard([] { kernels::roundProducts(false); });
        Worker& worker = workers_[shard];
        worker.tape.random = random_.fork(index).fork(shard);
        const Value losses = objective_.losses(worker.tape, index, worker.shard);
        worker.loss = std::accumulate(losses.data(), losses.data() + losses.size(), 0.0);
        worker.predictions = losses.size();
        worker.tape.backward(losses);
    });
    double loss = 0;
    size_t predictions = 0;
    std::vector<Gradients*> sums;
    for (Worker& worker : workers_) {
        loss += worker.loss;
        predictions += worker.predictions;
        sums.push_back(&worker.gradients);
    }
    const bool finite = std::isfinite(loss) && optimiser_.step(sums, predictions, rate, index + 1);
    return finite ? loss / static_cast<double>(predictions) : NAN;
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
        const Memory& memory = workers_[shard].shard.memory;
        for (size_t layer = 0; layer < memory.size(); ++layer)
            result[memoryName(shard, layer)] = Tensor::of(memory[layer]);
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
    for (size_t shard = 0; shard < workers_.size(); ++shard) {
        Memory& memory = workers_[shard].shard.memory;
        while (state.contains(memoryName(shard, memory.size()))) {
            const auto values = state.at(memoryName(shard, memory.size())).values<float>();
            memory.emplace_back(values.begin(), values.end());
        }
    }
}

}  // namespace lexiscope::nn

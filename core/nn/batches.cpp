#include "core/nn/batches.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <numeric>

#include "core/base/threads.h"

namespace lexiscope::nn {

Batches::Batches(Indices lengths, const Settings& settings)
    : lengths_(std::move(lengths)),
      batch_(settings.count("batch")),
      tokensPerStep_(std::accumulate(lengths_.begin(), lengths_.end(), size_t{0}) * batch_ / lengths_.size()),
      random_(Random(settings.count("seed")).fork(stableHash("epochs"))) {}

void Batches::prepare(uint64_t step) {
    const uint64_t epoch = step / stepsPerEpoch();
    if (std::exchange(epoch_, epoch) != epoch) {
        order_.resize(lengths_.size());
        std::iota(order_.begin(), order_.end(), 0);
        random_.fork(epoch).shuffle(order_);
    }
    Indices drawn(batch_);
    for (size_t i = 0; i < batch_; ++i) drawn[i] = order_[(step % stepsPerEpoch() * batch_ + i) % order_.size()];
    // Each eighth of the batch gets both long and short examples, so that threads finish together.
    std::ranges::stable_sort(drawn, {}, [this](uint32_t example) { return lengths_[example]; });
    current_.clear();
    for (const size_t first : {0, 7, 3, 4, 1, 6, 2, 5}) {
        for (size_t i = first; i < batch_; i += 8) current_.push_back(drawn[i]);
    }
}

std::span<const uint32_t> Batches::examplesOf(Shard& shard) const {
    const auto own = std::span(current_).subspan(shard.first, shard.end - shard.first);
    shard.tokens = 0;
    for (const uint32_t example : own) shard.tokens += lengths_[example];
    return own;
}

void inBatches(const Parameters& parameters, size_t count, size_t together, const Progress& progress,
               const std::function<void(Tape&, size_t begin, size_t end)>& work) {
    const int threads = count > together ? availableThreads() : 1;
    std::deque<Tape> tapes;
    while (std::ssize(tapes) < threads) tapes.emplace_back(parameters);
    // Progress is reported between rounds, as only the calling thread may do that. Long batches get short rounds.
    const size_t round = std::clamp<size_t>(2048 / together, 1, 8) * together * threads;
    for (size_t first = 0; first < count; first += round) {
        progress.step("Scoring", static_cast<double>(first) / static_cast<double>(count));
        const size_t end = std::min(count, first + round);
        std::atomic<size_t> next = first;
        onThreads(threads, [&](int thread) {
            for (size_t begin = next.fetch_add(together); begin < end; begin = next.fetch_add(together))
                work(tapes[thread], begin, std::min(end, begin + together));
        });
    }
}

}  // namespace lexiscope::nn

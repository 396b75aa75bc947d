#pragma once

#include <optional>

#include "core/base/settings.h"
#include "core/nn/objective.h"
#include "core/nn/operations.h"

namespace lexiscope::nn {

/// Shuffles examples into batches of --batch for each epoch. The last batch is filled up from the epoch's first.
class Batches {
public:
    Batches() = default;
    Batches(Indices lengths, const Settings& settings);

    uint64_t stepsPerEpoch() const { return (lengths_.size() + batch_ - 1) / batch_; }
    size_t tokensPerStep() const { return tokensPerStep_; }
    void prepare(uint64_t step);
    /// Returns the shard's examples in the prepared batch, and sets `shard.tokens`.
    std::span<const uint32_t> examplesOf(Shard& shard) const;

private:
    Indices lengths_;
    size_t batch_ = 1;
    size_t tokensPerStep_ = 0;
    Random random_{0};
    std::optional<uint64_t> epoch_;
    Indices order_;
    Indices current_;
};

/// For inference: calls `work(tape, begin, end)` on all cores, for batches of `together` out of `count` examples.
void inBatches(const Parameters& parameters, size_t count, size_t together, const Progress& progress,
               const std::function<void(Tape&, size_t begin, size_t end)>& work);

}  // namespace lexiscope::nn

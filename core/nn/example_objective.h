#pragma once

#include "core/nn/batches.h"

namespace lexiscope::nn {

/// An objective whose data is a list of examples, such as sentences.
class ExampleObjective : public Objective {
public:
    uint64_t stepsPerEpoch() const override { return batches_.stepsPerEpoch(); }
    size_t tokensPerStep() const override { return batches_.tokensPerStep(); }
    void prepare(uint64_t step) override { batches_.prepare(step); }
    Value losses(Tape& tape, uint64_t /*step*/, Shard& shard) const override {
        return lossesOf(tape, batches_.examplesOf(shard));
    }
    /// Returns the losses of some examples, as (predictions, 1).
    virtual Value lossesOf(Tape& tape, std::span<const uint32_t> examples) const = 0;

protected:
    /// Sets the number of tokens in each example. There must be at least one example.
    void setLengths(Indices lengths, const Settings& settings) { batches_ = {std::move(lengths), settings}; }

private:
    Batches batches_;
};

}  // namespace lexiscope::nn

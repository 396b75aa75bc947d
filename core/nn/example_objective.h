#pragma once

#include "core/nn/batches.h"

namespace lexiscope::nn {

/// An objective whose data is a list of examples, such as sentences.
class ExampleObjective : public Objective {
public:
    void initialise(const Random& random) override { parameters().initialise(random); }
    void restore(const Tensors& weights) override { parameters().copy(weights); }
    uint64_t stepsPerEpoch() const override { return batches_.stepsPerEpoch(); }
    size_t tokensPerStep() const override { return batches_.tokensPerStep(); }
    void prepare(uint64_t step) override { batches_.prepare(step); }
    Value losses(Tape& tape, uint64_t /*step*/, Shard& shard) const override {
        return lossesOf(tape, batches_.examplesOf(shard));
    }
    /// A row for each prediction.
    virtual Value lossesOf(Tape& tape, std::span<const uint32_t> examples) const = 0;

protected:
    /// Says how many tokens each example has. There must be one at least.
    void setLengths(Indices lengths, const Settings& settings) { batches_ = {std::move(lengths), settings}; }

private:
    Batches batches_;
};

}  // namespace lexiscope::nn

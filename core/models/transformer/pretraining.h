#pragma once

#include "core/api/training.h"
#include "core/models/transformer/masking.h"
#include "core/nn/objective.h"

namespace lexiscope::neural {

BertConfig trainedBertConfig(const Settings& settings, size_t vocabulary);

/// BERT's objective: masked language modelling and next-sentence prediction. The loss is the mean over predictions of
/// both kinds, so the second task weighs less than in the paper, which adds the two means.
class Pretraining : public nn::Objective {
public:
    /// Throws if the text gives no examples.
    Pretraining(const TrainingData& data, const Settings& settings);

    Estimate sizes();

    nn::Parameters& parameters() override { return network_.parameters; }
    void initialise(const Random& random) override { network_.initialise(random, tokenizer_.vocabulary().counts); }
    Tensors constants() const override;

    uint64_t stepsPerEpoch() const override;
    size_t tokensPerStep() const override { return batch_ * training().meanLength(); }
    double chanceLoss() const override { return std::log(network_.config.vocabulary); }
    void prepare(uint64_t step) override;
    nn::Value losses(nn::Tape& tape, uint64_t step, nn::Shard& shard) const override;

    size_t evaluationSize(const std::string& role) const override;
    Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const override;

private:
    const Masker& training() const { return maskers_.at("train"); }
    size_t examplesScored(const std::string& role) const;

    TrainingData data_;
    Settings settings_;
    PieceTokenizer tokenizer_;
    std::map<std::string, Masker> maskers_;  ///< By role.
    BertNetwork network_;
    size_t batch_;

    std::optional<uint64_t> epoch_;
    std::vector<uint32_t> order_;
};

}  // namespace lexiscope::neural

#pragma once

#include "core/api/training.h"
#include "core/models/common/network.h"

namespace lexiscope::neural {

/// The objective of next-token prediction. The text wraps around, and each epoch starts at a random offset.
class NextToken : public nn::Objective {
public:
    /// Throws if the text is too short for one step.
    NextToken(const Architecture& architecture, const TrainingData& data, const Settings& settings);

    Estimate sizes();

    nn::Parameters& parameters() override { return network_.parameters; }
    void initialise(const Random& random) override;
    void restore(const Tensors& weights) override;
    Tensors constants() const override;

    uint64_t stepsPerEpoch() const override {
        return sentences_.empty() ? (text().size() - 1) / tokensPerStep() + 1 : (sentences_.size() - 1) / batch_ + 1;
    }
    size_t tokensPerStep() const override { return batch_ * length_; }
    double chanceLoss() const override { return std::log(lexicon_.size()); }
    void prepare(uint64_t step) override;
    nn::Value losses(nn::Tape& tape, uint64_t step, nn::Shard& shard) const override;

    size_t evaluationSize(const std::string& role) const override;
    bool hasValidationSample() const override { return evaluated_.contains("valid-sample"); }
    double evaluationCost() const override;
    Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const override;

private:
    const MappedVector<WordId>& text() const { return train_.tokens; }
    nn::Value sentenceLosses(nn::Tape& tape, size_t first, nn::Shard& shard) const;

    const Architecture& architecture_;
    Settings settings_;
    Lexicon lexicon_;
    LmText train_;
    std::map<std::string, LmText> evaluated_;  ///< By role. The text for "train" is a sample.
    Network network_;
    size_t batch_;
    size_t length_;                                   ///< Predictions in each sequence; for sentences, on average.
    std::vector<std::span<const WordId>> sentences_;  ///< For --reads sentences. Long ones are split.

    std::optional<uint64_t> epoch_;
    size_t offset_ = 0;
    std::vector<uint32_t> order_;  ///< Which stretch of the text each sequence of the epoch is.
};

}  // namespace lexiscope::neural

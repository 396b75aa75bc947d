#pragma once

#include "core/api/family.h"
#include "core/eval/tfidf_classifier.h"
#include "core/models/tasks/tuning/packed_batch.h"
#include "core/models/tasks/tuning/rates.h"
#include "core/nn/example_objective.h"
#include "core/text/lexicon.h"

namespace lexiscope::neural {

/// The base class of fine-tuning objectives. It sets the learning rates, evaluates, and estimates the run's size.
class Tuning : public nn::ExampleObjective {
public:
    virtual Estimate sizes();

    double learningRate(const nn::Schedule& schedule, double progress) override;
    size_t evaluationSize(const std::string& role) const override;
    Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const override;
    std::optional<double> selectionMetric(const Scores& scores) const override;
    Scores costlyMetrics(const Tensors& weights) const override;

protected:
    /// The details that depend on the architecture, which a subclass supplies.
    struct Build {
        Layout layout;
        size_t limit;
        std::string layerPrefix;  ///< The text before the layer number in a tensor's name.
        size_t width;
        size_t floatsPerToken;
        std::shared_ptr<const Lexicon> baseLexicon;  ///< Null unless the base is a causal language model.
    };

    Tuning(const TrainingData& given, const Settings& own, size_t layers);
    /// Finishes construction. A subclass must call this after declaring all its parameters.
    void complete(Build build);
    virtual std::shared_ptr<const Model> load(const Tensors& weights) const = 0;

    const Base& base() const { return data_.bases.at("base"); }
    const Dataset& train() const { return *data_.tasks.at("train"); }
    PackedBatch pack(std::span<const uint32_t> examples) const { return {build_.layout, train(), examples}; }
    double chanceTaskLoss() const;

    Settings settings;
    LabelSet labels;
    TuningRates rates;
    bool modellingLanguage = false;

private:
    void setRates(const std::vector<double>& ofParts);
    size_t partOf(const std::string& name) const;

    const TrainingData& data_;
    Build build_{};
    std::map<std::string, size_t> tokens_;  ///< The token counts of "train", "valid" and "test".
    Warnings warnings_;
    mutable std::optional<TfIdfClassifier> linear_;
};

/// Adds the shared fine-tuning settings to a family that has its descriptions, base role and own settings.
Family tuningFamily(Family family, const Json& defaults);

Family fineTuneFamily();
Family ulmFitFamily();
/// The family that goes on training a causal language model on a text, with LoRA.
Family loraLmFamily();

}  // namespace lexiscope::neural

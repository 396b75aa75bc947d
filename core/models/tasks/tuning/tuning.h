#pragma once

#include "core/api/family.h"
#include "core/eval/tfidf_classifier.h"
#include "core/models/tasks/tuning/packed_batch.h"
#include "core/models/tasks/tuning/rates.h"
#include "core/nn/example_objective.h"
#include "core/text/lexicon.h"

namespace lexiscope::neural {

/// Learning a task with a network that began as another run's: how it is paced, scored and measured.
class Tuning : public nn::ExampleObjective {
public:
    Estimate sizes();

    double learningRate(const nn::Schedule& schedule, double progress) override;
    size_t evaluationSize(const std::string& role) const override;
    Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const override;
    std::optional<double> selectionMetric(const Scores& scores) const override;
    Scores costlyMetrics(const Tensors& weights) const override;

protected:
    /// What only the kind of network knows.
    struct Build {
        Layout layout;
        size_t limit;
        std::string layerPrefix;  ///< Before a layer's number, in the names of its tensors.
        size_t width;
        size_t floatsPerToken;
        std::shared_ptr<const Lexicon> baseLexicon;  ///< Null unless it predicts the next token.
    };

    Tuning(const TrainingData& given, const Settings& own, size_t layers);
    /// To be called once all parameters are declared.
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
    std::map<std::string, size_t> tokens_;  ///< By role.
    Warnings warnings_;
    mutable std::optional<TfIdfClassifier> linear_;
};

/// Completes a family that has its name, words, presets, base role and own settings.
Family tuningFamily(Family family, const Json& defaults);

Family fineTuneFamily();
Family ulmFitFamily();

}  // namespace lexiscope::neural

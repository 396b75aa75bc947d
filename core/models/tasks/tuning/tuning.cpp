#include "core/models/tasks/tuning/tuning.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/base/strings.h"
#include "core/base/text_reader.h"
#include "core/base/threads.h"
#include "core/eval/mistakes.h"
#include "core/eval/perplexity.h"
#include "core/nn/training.h"

namespace lexiscope::neural {
namespace {

/// Returns the task's labels. The labels 0 to n − 1 are put in numerical order, so each is its own id in an export.
LabelSet tuningLabels(const Dataset& train) {
    LabelSet labels = LabelSet::of(train);
    WordList counted;
    for (size_t i = 0; i < labels.names.size(); ++i) {
        if (!labels.names.find(std::to_string(i))) return labels;
        counted.add(std::to_string(i));
    }
    labels.names = counted;
    return labels;
}

}  // namespace

Tuning::Tuning(const TrainingData& given, const Settings& own, size_t layers)
    : settings(own), labels(tuningLabels(*given.tasks.at("train"))), rates(own, layers), data_(given) {}

void Tuning::complete(Build build) {
    build_ = std::move(build);
    for (const auto& [role, task] : data_.tasks) {
        nn::Indices lengths(task->examples.size());
        std::atomic<size_t> cut = 0;
        parallelFor(lengths.size(), 64, [&, &own = *task](size_t begin, size_t end) {
            for (auto i = static_cast<uint32_t>(begin); i < end; ++i) {
                const PackedBatch one(build_.layout, own, {&i, 1});
                lengths[i] = one.all.size();
                cut += one.cut;
            }
        });
        tokens_[role] = std::reduce(lengths.begin(), lengths.end(), size_t{0});
        if (cut > 0)
            warnings_.push_back(fmt::format("{} of the {} to {} on {} too long, and cut to {} tokens.", withCommas(cut),
                                            countOf(lengths.size(), "example"), role == "valid" ? "validate" : role,
                                            cut == 1 ? "is" : "are", build_.limit));
        if (role == "train") setLengths(std::move(lengths), settings);
    }
    std::vector<double> ever(rates.parts(), 1);
    std::fill_n(ever.begin(), rates.frozen(), 0);
    setRates(ever);
}

size_t Tuning::partOf(const std::string& name) const {
    if (name.starts_with("task.")) return rates.parts() - 1;
    if (name.starts_with("ln_f")) return rates.parts() - 2;
    return name.starts_with(build_.layerPrefix) ? std::stoul(name.substr(build_.layerPrefix.size())) + 1 : 0;
}

void Tuning::setRates(const std::vector<double>& ofParts) {
    for (size_t i = 0; i < parameters().entries().size(); ++i)
        parameters().setLrMultiplier({i}, ofParts[partOf(parameters()[{i}].name)]);
}

double Tuning::learningRate(const nn::Schedule& schedule, double progress) {
    modellingLanguage = rates.modelsLanguage(progress);
    setRates(rates.at(schedule, progress));
    return 1;
}

double Tuning::chanceTaskLoss() const {
    return labels.isNumeric() || labels.isOpen() ? 6 : std::log(labels.names.size()) + 1;
}

size_t Tuning::evaluationSize(const std::string& role) const {
    return role != "train" && tokens_.contains(role) ? tokens_.at(role) : 0;
}

nn::Objective::Scores Tuning::evaluate(const std::string& role, const Tensors& weights,
                                       const Progress& progress) const {
    const Dataset& task = *data_.tasks.at(role);
    const Labelling labelling = std::dynamic_pointer_cast<const Labeller>(load(weights))->label(task, progress);
    Scores scores = scoreLabelling(task, labels, labelling).figures;
    if (const auto loss = meanLoss(task, labels, labelling)) scores["loss"] = *loss;
    scores["control/labels"] = static_cast<double>(train().labels().size());
    if (labels.kind == Dataset::Kind::Spans) return scores;
    scores["control/baseline"] = scoreLabelling(task, labels, mostFrequentLabels(train(), labels, task)).value();
    scores["control/chance"] = chanceLevel(task, labels, scores["control/baseline"]);
    if (labels.kind != Dataset::Kind::Sentences && labels.kind != Dataset::Kind::Pairs) return scores;
    if (!linear_) linear_.emplace(train(), labels);
    scores["control/tfidf"] = scoreLabelling(task, labels, linear_->label(task)).value();
    return scores;
}

std::optional<double> Tuning::selectionMetric(const Scores& scores) const {
    // The loss breaks ties between equal scores.
    return (scores.contains("loss") ? 1e-6 * scores.at("loss") : 0) - TaskScore{.figures = scores}.value();
}

nn::Objective::Scores Tuning::costlyMetrics(const Tensors& weights) const {
    if (data_.baseText.empty() || !build_.baseLexicon || !settings.flag("pretrained") ||
        rates.frozen() + 1 == rates.parts())
        return {};
    const auto model = std::dynamic_pointer_cast<const CausalLm>(load(weights));
    return {
        {"base/perplexity", measurePerplexity(*model, build_.baseLexicon->encodeCorpus(data_.baseText, {})).value()}};
}

Estimate Tuning::sizes() {
    Estimate estimate = nn::measure(*this, settings, build_.floatsPerToken);
    estimate.memoryBytes += sizeof(float) * estimate.parameters;  // the base model's weights
    estimate.memoryBytes += scoringBytes(data_.tasks, labels);
    if (data_.tasks.size() > 1 && labels.kind != Dataset::Kind::Tokens)
        estimate.memoryBytes += TfIdfClassifier::bytesFor(train(), labels);
    estimate.dimension = build_.width;
    estimate.labels = labels.names.size();
    estimate.warnings = warnings_;
    for (Window& window : build_.layout(train().examples.front()))
        estimate.layout.push_back(std::move(window.encoding));
    constexpr int points = 200;
    const nn::Schedule schedule(settings, stepsPerEpoch(), tokensPerStep());
    while (estimate.rates.size() < rates.parts()) estimate.rates.push_back({rates.partName(estimate.rates.size())});
    for (int point = 0; point <= points; ++point) {
        for (size_t part = 0; const double rate : rates.at(schedule, static_cast<double>(point) / points))
            estimate.rates[part++].values.push_back(rate);
    }
    return estimate;
}

Family tuningFamily(Family family, const Json& defaults) {
    family.capabilities.insert(family.capabilities.begin(), Labeller::capability);
    family.learnsFrom = Family::Data::Labels;
    Declaration training = withDefaults(nn::trainingDeclaration(),
                                        {{"snapshots", 1}, {"patience", 0}, {"warmup", 0.1}, {"weight-decay", 0.01}});
    training = withHelp(training, "epochs", "Maximum number of passes over the examples; 0 sets no limit.");
    training = withHelp(training, "batch", "The batch size: the number of examples in each step.");
    family.declaration = withDefaults(tuningRateDeclaration() + family.declaration + training, defaults) +
                         taskDeclaration() + Declaration{encodingSetting()} + runDeclaration();
    family.smallTextDefaults = {{"holdout", 0.0}};
    family.sizeSettings = {"batch", "context"};
    family.savings = {{{"shards", 1}}, {{"freeze", -1}}, {{"freeze", -1}, {"batch", 4}}};
    return family;
}

}  // namespace lexiscope::neural

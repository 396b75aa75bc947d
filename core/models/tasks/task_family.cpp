// Training, evaluation, storage and prediction for the models that learn a task on frozen features.

#include <algorithm>
#include <numeric>

#include "core/base/stopwatch.h"
#include "core/base/strings.h"
#include "core/base/text_reader.h"
#include "core/eval/task_scores.h"
#include "core/models/common/stored_vocabulary.h"
#include "core/models/tasks/task_network.h"
#include "core/nn/example_objective.h"
#include "core/nn/schedule.h"
#include "core/nn/training.h"

namespace lexiscope::neural {
namespace {

nn::Indices rowCounts(const Dataset& task, Features::Rows rows) {
    nn::Indices counts(task.examples.size());
    std::ranges::transform(task.examples, counts.begin(), [rows](const Example& example) {
        return rows == Features::Rows::All ? example.labels.size() : example.labelled();
    });
    return counts;
}

std::vector<Features::Request> requestsFor(const TaskNetwork& network, const Dataset& task, bool controls) {
    std::vector<Features::Request> requests;
    const Base* base = network.plan.base("base");
    if (base == nullptr) return requests;
    requests.push_back({*base, task, network.rowsRead()});
    if (controls && !network.controls().empty()) requests.push_back({*base, task, network.rowsRead(), true});
    return requests;
}

TaskInputs inputsFor(const TaskNetwork& network, const Dataset& task, bool controls, const Progress& progress) {
    TaskInputs inputs{task};
    for (const Features::Request& request : requestsFor(network, task, controls))
        (request.untrained ? inputs.untrained : inputs.trained).emplace(request, progress);
    return inputs;
}

std::vector<Labelling> answerAll(const TaskNetwork& network, const TaskInputs& inputs, const Progress& progress) {
    constexpr size_t together = 48;
    nn::Indices examples(inputs.task.examples.size());
    std::iota(examples.begin(), examples.end(), 0);
    std::vector<std::vector<Labelling>> parts((examples.size() + together - 1) / together);
    nn::inBatches(
        network.parameters, examples.size(), together, progress, [&](nn::Tape& tape, size_t begin, size_t end) {
            parts[begin / together] = network.answer(tape, inputs, std::span(examples).subspan(begin, end - begin));
        });
    std::vector<Labelling> heads(parts.front().size());
    for (const std::vector<Labelling>& part : parts) {
        for (size_t head = 0; head < heads.size(); ++head) heads[head].append(part[head]);
    }
    return heads;
}

class TaskModel : public Labeller {
public:
    TaskModel(MakeTaskNetwork make, TaskPlan plan, Tensors weights)
        : make_(make), network_(make(std::move(plan))), weights_(std::move(weights)) {
        network_->parameters.loadForInference(nn::Parameters::sourceOf(weights_));
    }

    const TaskNetwork& network() const { return *network_; }
    const LabelSet& labels() const override { return network_->plan.labels; }

    Labelling label(const Dataset& task, const Progress& progress) const override {
        return answerAll(*network_, inputsFor(*network_, task, false, progress), progress).front();
    }

    std::shared_ptr<const Labeller> remixed(const std::vector<double>& weights) const override {
        const nn::ScalarMix* mix = network_->mix();
        if (mix == nullptr) return Labeller::remixed(weights);
        return std::make_shared<TaskModel>(make_, network_->plan,
                                           mix->reweighted(network_->parameters, weights_, weights));
    }

private:
    MakeTaskNetwork make_;
    std::unique_ptr<TaskNetwork> network_;
    Tensors weights_;
};

TaskPlan planFor(const TrainingData& data, const Settings& settings) {
    const Dataset& train = *data.tasks.at("train");
    if (LabelSet{train.kind}.isOpen())
        throw Error("{} holds {}, which only finetune can learn.", train.name, train.kindName());
    TokenizedText counted;
    WordList words;
    for (const Example& example : train.examples) {
        for (const std::string& word : example.words)
            counted.tokens.push_back(words.add(qString(word).toLower().toStdString()));
    }
    counted.numberByCount(words);
    return {LabelSet::of(train), counted.types.frequent(2, 0), data.bases, settings};
}

class TaskObjective : public nn::ExampleObjective {
public:
    TaskObjective(MakeTaskNetwork make, TaskPlan plan, std::map<std::string, std::shared_ptr<const Dataset>> tasks)
        : make_(make), network_(make(std::move(plan))), tasks_(std::move(tasks)) {
        setLengths(rowCounts(*tasks_.at("train"), network_->rowsRead()), network_->plan.settings);
    }

    const TaskNetwork& network() const { return *network_; }

    /// Returns the requests for features that are not cached yet.
    std::vector<Features::Request> missingFeatures() const {
        std::vector<Features::Request> missing;
        for (const auto& [role, task] : tasks_) {
            for (const Features::Request& request : requestsFor(*network_, *task, true)) {
                if (!exists(request.file())) missing.push_back(request);
            }
        }
        return missing;
    }

    void extractFeatures(const Progress& progress) {
        for (const auto& [role, task] : tasks_) inputs_.emplace(role, inputsFor(*network_, *task, true, progress));
    }

    nn::Parameters& parameters() override { return network_->parameters; }
    double chanceLoss() const override { return labels().isNumeric() ? 10 : std::log(labels().names.size()) + 1; }

    void initialise(const Random& random) override {
        parameters().initialise(random);
        network_->fit(inputs_.at("train"));
    }

    Tensors constants() const override {
        Tensors all = storeVocabulary(network_->plan.words);
        all["labels"] = storeJson(labels().json());
        return all;
    }

    nn::Value lossesOf(nn::Tape& tape, std::span<const uint32_t> examples) const override {
        return network_->losses(tape, inputs_.at("train"), examples);
    }

    size_t evaluationSize(const std::string& role) const override {
        if (role == "train" || !tasks_.contains(role)) return 0;
        const nn::Indices counts = rowCounts(*tasks_.at(role), network_->rowsRead());
        return std::reduce(counts.begin(), counts.end(), size_t{0});
    }

    Scores evaluate(const std::string& role, const Tensors& weights, const Progress& progress) const override {
        const Dataset& task = *tasks_.at(role);
        const std::vector<Labelling> heads =
            answerAll(TaskModel(make_, network_->plan, weights).network(), inputs_.at(role), progress);
        Scores scores = scoreLabelling(task, labels(), heads.front()).figures;
        scores["control/baseline"] =
            scoreLabelling(task, labels(), mostFrequentLabels(*tasks_.at("train"), labels(), task)).value();
        scores["control/chance"] = chanceLevel(task, labels(), scores["control/baseline"]);
        for (size_t head = 1; const std::string& name : network_->controls())
            scores["control/" + name] = scoreLabelling(task, labels(), heads.at(head++)).value();
        return scores;
    }

    /// A probe keeps its last snapshot, because selection on the validation set would favour it over its controls.
    std::optional<double> selectionMetric(const Scores& scores) const override {
        if (network_->rowsRead() == Features::Rows::Labelled) return std::nullopt;
        return -TaskScore{.figures = scores}.value();
    }

    Scores parameterMetrics() const override {
        const nn::ScalarMix* mix = network_->mix();
        if (mix == nullptr) return {};
        Scores scores{{"mix/gamma", mix->gamma(network_->parameters)}};
        for (const double weight : mix->weights(network_->parameters))
            scores.emplace(fmt::format("mix/layer_{}", scores.size() - 1), weight);
        return scores;
    }

private:
    const LabelSet& labels() const { return network_->plan.labels; }

    MakeTaskNetwork make_;
    std::unique_ptr<TaskNetwork> network_;
    std::map<std::string, std::shared_ptr<const Dataset>> tasks_;
    std::map<std::string, TaskInputs> inputs_;
};

Estimate measureTask(MakeTaskNetwork make, const TrainingData& data, const Settings& settings) {
    TaskObjective objective(make, planFor(data, settings), data.tasks);
    const TaskPlan& plan = objective.network().plan;
    Estimate estimate = nn::measure(objective, plan.settings, objective.network().floatsPerRow());
    estimate.labels = plan.labels.names.size();
    for (const Features::Request& request : objective.missingFeatures()) estimate.cacheBytes += request.bytes();
    estimate.diskBytes += estimate.cacheBytes;
    estimate.memoryBytes += (1 + objective.network().controls().size()) * scoringBytes(data.tasks, plan.labels);
    if (const Base* base = plan.base("base")) estimate.dimension = featureWidth(*base);
    return estimate;
}

/// Estimates the training time in seconds from a trial on a few uncached examples.
double timeTask(MakeTaskNetwork make, const TrainingData& data, const Settings& settings) {
    const TaskObjective whole(make, planFor(data, settings), data.tasks);
    const Dataset& train = *data.tasks.at("train");
    const auto few = std::make_shared<Dataset>(Dataset{train.name, train.kind});
    for (size_t i = 0; i < train.examples.size(); i += 1 + train.examples.size() / 24)
        few->examples.push_back(train.examples[i]);
    TaskObjective trial(make, whole.network().plan, {{"train", few}});
    trial.extractFeatures({});
    double seconds = nn::timeTrial(trial, settings);
    if (settings.count("epochs") > 0 && settings.count("steps") + settings.count("tokens") == 0 &&
        settings.real("max-seconds") == 0)
        seconds *= static_cast<double>(whole.stepsPerEpoch()) / static_cast<double>(trial.stepsPerEpoch());
    const Stopwatch watch;
    inputsFor(trial.network(), *few, false, {});
    const double eachExample = watch.seconds() / static_cast<double>(few->examples.size()) / availableThreads();
    for (const Features::Request& request : whole.missingFeatures())
        seconds += eachExample * static_cast<double>(request.task.examples.size());
    return seconds;
}

}  // namespace

Json defaultsForSize(const Dataset& task, Features::Rows rows, size_t rowsPerStep, size_t epochs, size_t fewestSteps) {
    const nn::Indices counts = rowCounts(task, rows);
    const size_t total = std::reduce(counts.begin(), counts.end(), size_t{0});
    const size_t batch = std::max<size_t>(2, std::min(rowsPerStep * counts.size() / total, counts.size() / 40));
    return {{"batch", batch}, {"epochs", std::max(epochs, fewestSteps * batch / counts.size())}};
}

Family taskFamily(Family family, MakeTaskNetwork make, const Json& defaults) {
    family.capabilities = {Labeller::capability};
    family.learnsFrom = Family::Data::Labels;
    const Declaration training = withDefaults(
        withHelp(nn::trainingDeclaration(), "epochs", "Maximum number of passes over the examples; 0 sets no limit."),
        {{"snapshots", 1}, {"patience", 0}, {"validations", 8}, {"weight-decay", 0}});
    family.declaration = withDefaults(family.declaration + layerChoiceDeclaration() + training, defaults) +
                         taskDeclaration() + Declaration{encodingSetting()} + runDeclaration();
    family.lengthSettings = nn::lengthSettings();
    family.smallTextDefaults = {{"holdout", 0.0}};
    family.measure = std::bind_front(measureTask, make);
    family.timeTrial = std::bind_front(timeTask, make);
    family.train = [make](const TrainingData& data, const Settings& settings, std::optional<Snapshot> from,
                          TrainingSink& sink) {
        TaskObjective objective(make, planFor(data, settings), data.tasks);
        objective.extractFeatures({[&](std::string_view stage, double fraction) { sink.prepare(stage, fraction); },
                                   [&] { return sink.stopRequested(); }});
        return nn::train(objective, settings, std::move(from), sink);
    };
    family.loadOn = [make](const Tensors& weights, const Settings& settings, const Bases& bases) {
        return std::make_shared<TaskModel>(
            make, TaskPlan{LabelSet::from(loadJson(weights, "labels")), loadVocabulary(weights), bases, settings},
            weights);
    };
    return family;
}

}  // namespace lexiscope::neural

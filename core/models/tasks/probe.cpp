// A linear probe (Alain and Bengio 2016) on a frozen model:  p(label) = softmax(W · features + b).
//
// A sentence pair's features are [u; v; |u − v|; u ⊙ v] (Conneau et al. 2017). Regression uses squared error.
// Each layer is centred on its training mean. The bias could learn that, but only slowly when all vectors point one way
// as in an untrained model, and a control that has not converged would flatter the trained model.
// The controls are further probes trained on the same batches: one on each single layer, and then every probe again on
// a randomly initialised model of the same architecture.

#include <algorithm>

#include "core/api/word_vectors.h"
#include "core/models/tasks/task_network.h"
#include "core/models/tasks/tasks.h"
#include "core/nn/logits.h"

namespace lexiscope::neural {
namespace {

class Probe : public TaskNetwork {
public:
    explicit Probe(TaskPlan taskPlan)
        : TaskNetwork(std::move(taskPlan)),
          layers_(layersOf(plan.bases.at("base")).size()),
          width_(featureWidth(plan.bases.at("base")) * (isPaired() ? 4 : 1)) {
        const auto addStandardiser = [this](const std::string& name) {
            standardisers_.push_back(
                {parameters.declare(name + "means", layers_, width_, {}, nn::Parameters::Decay::Exempt),
                 parameters.declareVector(name + "scales", layers_, 1)});
        };
        addStandardiser("");
        addHead("", plan.settings.text("layer"), false);
        if (!plan.settings.flag("controls")) return;
        addStandardiser("controls.untrained.");
        addHead("untrained", plan.settings.text("layer"), true);
        for (size_t layer = 0; layer < layers_ && layers_ > 1; ++layer) {
            addHead(fmt::format("layer_{}", layer), std::to_string(layer), false);
            addHead(fmt::format("untrained_layer_{}", layer), std::to_string(layer), true);
        }
    }

    Features::Rows rowsRead() const override { return Features::Rows::Labelled; }
    const nn::ScalarMix* mix() const override { return heads_.front().choice.mix(); }
    size_t floatsPerRow() const override { return 3 * heads_.size() * width_ + 2 * layers_ * width_; }

    void fit(const TaskInputs& inputs) override {
        nn::Indices sample;
        for (size_t i = 0, step = 1 + inputs.trained->firstRow(inputs.task.examples.size()) / 4000;
             i < inputs.task.examples.size(); i += step)
            sample.push_back(i);
        nn::Tape tape(parameters);
        for (size_t i = 0; i < standardisers_.size() * layers_; ++i) {
            const size_t layer = i % layers_;
            const bool untrained = i >= layers_;
            const nn::Value x = layerOf(tape, inputs, untrained, sample, layer);
            const Standardiser& standardiser = standardisers_[i / layers_];
            const std::span mean(parameters.writable(standardiser.means) + layer * width_, width_);
            for (size_t row = 0; row < x.rows(); ++row)
                addScaled(mean, 1 / static_cast<float>(x.rows()), {x.row(row), width_});
            const nn::Value centred = layerOf(tape, inputs, untrained, sample, layer);
            const float deviation = norm(centred.values()) / std::sqrt(static_cast<float>(centred.size()));
            if (plan.settings.flag("layer-norm"))
                parameters.writable(standardiser.scales)[layer] = 1 / std::max(deviation, 0.01F);
        }
    }

    std::vector<std::string> controls() const override {
        std::vector<std::string> names(heads_.size() - 1);
        std::transform(heads_.begin() + 1, heads_.end(), names.begin(), std::mem_fn(&Head::name));
        return names;
    }

    nn::Value losses(nn::Tape& tape, const TaskInputs& inputs, Examples examples) const override {
        const LabelSet& labels = plan.labels;
        nn::Indices classes;
        Vector numbers;
        for (const uint32_t example : examples) {
            for (const std::string& label : inputs.task.examples[example].labels) {
                if (const auto known = labels.names.find(label)) classes.push_back(*known);
                if (labels.isNumeric())
                    numbers.push_back(
                        static_cast<float>((labelValue(label).value_or(0) - labels.mean) / labels.deviation));
            }
        }
        nn::Value result;
        forEachHead(tape, inputs, examples, [&](const Head& head, const nn::Value& x) {
            const nn::OutputLayer weights{tape(head.weights), tape(head.bias)};
            nn::Value own = labels.isNumeric()
                                ? linear(x, weights.weights, weights.bias) - tape.constant(numbers, numbers.size())
                                : crossEntropy(x, weights, classes);
            own = head.choice.penalised(labels.isNumeric() ? own * own : own,
                                        static_cast<float>(plan.settings.real("mix-penalty")));
            result = result ? straightThrough(result, own) : own;
        });
        return result;
    }

    std::vector<Labelling> answer(nn::Tape& tape, const TaskInputs& inputs, Examples examples) const override {
        const LabelSet& labels = plan.labels;
        std::vector<Labelling> answers;
        forEachHead(tape, inputs, examples, [&](const Head& head, const nn::Value& x) {
            const nn::Value scores = linear(x, tape(head.weights), tape(head.bias));
            Labelling& own = answers.emplace_back();
            for (size_t row = 0; row < scores.rows(); ++row) {
                const std::span each(scores.row(row), scores.columns());
                own.chosen.push_back(std::ranges::max_element(each) - each.begin());
                if (labels.isNumeric()) {
                    own.figures.push_back(static_cast<float>(labels.mean + labels.deviation * each[0]));
                } else if (head.name.empty()) {
                    kernels::scale(each.data(), 1 / kernels::exponentiate(each.data(), 1, each.size()).sum,
                                   each.size());
                    own.figures.insert(own.figures.end(), each.begin(), each.end());
                }
            }
        });
        return answers;
    }

private:
    struct Head {
        std::string name;  ///< Empty for the main probe.
        bool untrained;
        LayerChoice choice;
        nn::Parameter weights;
        nn::Parameter bias;
    };

    /// The mean and scale of each layer, which are computed before training and not learned.
    struct Standardiser {
        nn::Parameter means;
        nn::Parameter scales;
    };

    bool isPaired() const { return plan.labels.kind == Dataset::Kind::Pairs; }

    void addHead(const std::string& name, const std::string& layer, bool untrained) {
        const std::string prefix = name.empty() ? "" : fmt::format("controls.{}.", name);
        const LayerChoice choice(parameters, prefix + "mix", layer, layers_);
        const size_t outputs = std::max<size_t>(1, plan.labels.names.size());
        heads_.push_back({name, untrained, choice,
                          parameters.declare(prefix + "head.weight", outputs, choice.parts() * width_, {0.01F}),
                          parameters.declare(prefix + "head.bias", outputs, 1, {}, nn::Parameters::Decay::Exempt)});
    }

    nn::Value layerOf(nn::Tape& tape, const TaskInputs& inputs, bool untrained, Examples examples, size_t layer) const {
        const Features& features = (untrained ? inputs.untrained : inputs.trained).value();
        const Standardiser& standardiser = standardisers_[untrained ? 1 : 0];
        const size_t texts = isPaired() ? 2 : 1;
        std::vector<size_t> rows;
        for (const uint32_t example : examples) {
            for (size_t row = features.firstRow(example); row < features.firstRow(example + 1); row += texts)
                rows.push_back(row);
        }
        nn::Value x = tape.make(rows.size(), width_);
        const size_t size = features.width();
        const bool normalised = plan.settings.flag("layer-norm");
        for (size_t i = 0; i < rows.size(); ++i) {
            float* own = x.row(i);
            for (size_t text = 0; text < texts; ++text)
                features.read(rows[i] + text, layer, normalised, {own + text * size, size});
            for (size_t j = 0; isPaired() && j < size; ++j) {
                own[2 * size + j] = std::abs(own[j] - own[size + j]);
                own[3 * size + j] = own[j] * own[size + j];
            }
            kernels::addScaled(own, -1, parameters[standardiser.means].values + layer * width_, width_);
            kernels::scale(own, parameters[standardiser.scales].values[layer], width_);
        }
        return x;
    }

    /// Calls `work(head, features)`.
    template <typename Work>
    void forEachHead(nn::Tape& tape, const TaskInputs& inputs, Examples examples, Work work) const {
        std::vector<nn::Value> trained(layers_);
        std::vector<nn::Value> untrained(layers_);
        for (const Head& head : std::span(heads_).first(inputs.untrained ? heads_.size() : 1)) {
            std::vector<nn::Value>& layers = head.untrained ? untrained : trained;
            for (size_t layer = 0; layer < layers_; ++layer) {
                if (!layers[layer] && head.choice.reads(layer))
                    layers[layer] = layerOf(tape, inputs, head.untrained, examples, layer);
            }
            work(head, head.choice(layers));
        }
    }

    size_t layers_;
    size_t width_;
    std::vector<Standardiser> standardisers_;  ///< For the base model, then for its untrained copy.
    std::vector<Head> heads_;
};

}  // namespace

Family probeFamily() {
    return taskFamily(
        {.name = "probe",
         .title = "Probe",
         .summary = "A linear classifier on a frozen model's hidden states, with a learned scalar mix of the layers.",
         .declaration = {Setting{"controls", "Controls", true,
                                 "Also probe each single layer, and a randomly initialised model."}},
         .presets = {{"default", "Eight epochs over the cached features."}},
         .sizeSettings = {"batch"},
         .baseRoles = {{"base",
                        "The frozen run to probe: any with contextual or static word embeddings.",
                        {Contextual::capability, WordVectors::capability},
                        true}},
         .defaultsForTask = [](const Dataset& task,
                               const Json&) { return defaultsForSize(task, Features::Rows::Labelled, 256, 8, 600); }},
        makeTaskNetwork<Probe>, {{"epochs", 8}, {"lr", 0.005}, {"clip", 0}, {"precision", "float32"}});
}

}  // namespace lexiscope::neural

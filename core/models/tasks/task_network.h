#pragma once

#include "core/api/family.h"
#include "core/api/labeller.h"
#include "core/models/tasks/features.h"
#include "core/models/tasks/layer_choice.h"

namespace lexiscope::neural {

/// Everything needed to build a TaskNetwork.
struct TaskPlan {
    LabelSet labels;
    Vocabulary words;  ///< The lower-cased words that occur at least twice in the training set.
    Bases bases;
    Settings settings;

    /// Returns the base model in this role, or null if the run has none.
    const Base* base(const std::string& role) const { return bases.contains(role) ? &bases.at(role) : nullptr; }
};

/// A task's examples, with their features from the frozen base model and from an untrained copy of it.
struct TaskInputs {
    const Dataset& task;
    std::optional<Features> trained;
    std::optional<Features> untrained;
};

/// A network that learns a task's labels. It may also train control heads, which do not affect its main head.
class TaskNetwork {
public:
    using Examples = std::span<const uint32_t>;

    explicit TaskNetwork(TaskPlan taskPlan) : plan(std::move(taskPlan)) {}
    virtual ~TaskNetwork() = default;

    virtual Features::Rows rowsRead() const = 0;
    /// Computes any statistics of the training set that the network needs before training.
    virtual void fit(const TaskInputs& /*inputs*/) {}
    virtual std::vector<std::string> controls() const { return {}; }
    /// Returns the scalar mix of the base model's layers, or null if the network has none.
    virtual const nn::ScalarMix* mix() const = 0;
    /// Roughly the number of activations that a training step stores for each row.
    virtual size_t floatsPerRow() const = 0;
    /// Returns one loss for each label in the examples.
    virtual nn::Value losses(nn::Tape& tape, const TaskInputs& inputs, Examples examples) const = 0;
    /// Returns the main head's predictions, followed by each control's if `inputs` has untrained features.
    virtual std::vector<Labelling> answer(nn::Tape& tape, const TaskInputs& inputs, Examples examples) const = 0;

    TaskPlan plan;
    nn::Parameters parameters;
};

using MakeTaskNetwork = std::unique_ptr<TaskNetwork> (*)(TaskPlan);

template <typename SomeNetwork>
std::unique_ptr<TaskNetwork> makeTaskNetwork(TaskPlan plan) {
    return std::make_unique<SomeNetwork>(std::move(plan));
}

/// Adds the shared settings, training and loading to a family that has its descriptions, base roles and own settings.
Family taskFamily(Family family, MakeTaskNetwork make, const Json& defaults);
/// Returns default settings: a batch size of about `rowsPerStep` rows, reduced to give 40 steps an epoch, and at least
/// `epochs` epochs, increased to give `fewestSteps` steps.
Json defaultsForSize(const Dataset& task, Features::Rows rows, size_t rowsPerStep, size_t epochs, size_t fewestSteps);

}  // namespace lexiscope::neural

#pragma once

#include "core/api/family.h"
#include "core/api/labeller.h"
#include "core/models/tasks/features.h"
#include "core/models/tasks/layer_choice.h"

namespace lexiscope::neural {

/// What a network for a task is made from.
struct TaskPlan {
    LabelSet labels;
    Vocabulary words;  ///< Those that the training data has twice, in lower case.
    Bases bases;
    Settings settings;

    /// Null if the run has none in that role.
    const Base* base(const std::string& role) const { return bases.contains(role) ? &bases.at(role) : nullptr; }
};

/// A task with what the frozen base makes of it.
struct TaskInputs {
    const Dataset& task;
    std::optional<Features> trained;
    std::optional<Features> untrained;
};

/// A network that learns labels. Beside its own head it may train others as controls, which have no sway over it.
class TaskNetwork {
public:
    using Examples = std::span<const uint32_t>;

    explicit TaskNetwork(TaskPlan taskPlan) : plan(std::move(taskPlan)) {}
    virtual ~TaskNetwork() = default;

    virtual Features::Rows rowsRead() const = 0;
    /// Before training, takes what it needs to know of the training examples.
    virtual void fit(const TaskInputs& /*inputs*/) {}
    virtual std::vector<std::string> controls() const { return {}; }
    /// Null without a base.
    virtual const LayerChoice* layerChoice() const = 0;
    /// Roughly what a training step keeps for each row.
    virtual size_t floatsPerRow() const = 0;
    /// A row for each known label.
    virtual nn::Value losses(nn::Tape& tape, const TaskInputs& inputs, Examples examples) const = 0;
    /// Its own, and then, if the inputs have untrained features, each control's.
    virtual std::vector<Labelling> answer(nn::Tape& tape, const TaskInputs& inputs, Examples examples) const = 0;

    TaskPlan plan;
    nn::Parameters parameters;
};

using MakeTaskNetwork = std::unique_ptr<TaskNetwork> (*)(TaskPlan);

template <typename SomeNetwork>
std::unique_ptr<TaskNetwork> makeTaskNetwork(TaskPlan plan) {
    return std::make_unique<SomeNetwork>(std::move(plan));
}

/// Completes a family that has its name, words, presets, base roles and own settings.
Family taskFamily(Family family, MakeTaskNetwork make, const Json& defaults);
/// A batch with about this many rows, but 40 steps to an epoch, and epochs enough for `fewestSteps`.
Json suitedToTask(const Dataset& task, Features::Rows rows, size_t rowsPerStep, size_t epochs, size_t fewestSteps);

}  // namespace lexiscope::neural

// How the transformers library describes a model that was tuned for a task.
#pragma once

#include "core/formats/checkpoint.h"
#include "core/models/tasks/tuning/backbone.h"

namespace lexiscope::neural {

/// Nothing if the checkpoint has no head for a task, or one of a kind that this program lacks.
std::optional<TunedTask> checkpointTask(const Json& config, const Tensors& tensors);

/// `entries` are those of the network and its head.
Checkpoint exportTuned(const Backbone& backbone, const TunedTask& task, std::vector<nn::Parameters::Entry> entries,
                       Tensors weights);

}  // namespace lexiscope::neural

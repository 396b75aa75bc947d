// Import and export of task heads in the format of the Hugging Face transformers library.
#pragma once

#include "core/formats/checkpoint.h"
#include "core/models/tasks/tuning/backbone.h"

namespace lexiscope::neural {

/// Returns the task that a checkpoint was fine-tuned for, or nothing if it has no task head of a supported kind.
std::optional<TunedTask> checkpointTask(const Json& config, const Tensors& tensors);

/// Converts a fine-tuned model to a checkpoint. `entries` lists the parameters of the network and its head.
Checkpoint exportTuned(const Backbone& backbone, const TunedTask& task, std::vector<nn::Parameters::Entry> entries,
                       Tensors weights);

}  // namespace lexiscope::neural

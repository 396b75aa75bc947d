#pragma once

// The training loop of all neural models. Its settings are those of trainingDeclaration() and runDeclaration().

#include "core/api/training.h"
#include "core/base/settings.h"
#include "core/nn/objective.h"

namespace lexiscope::nn {

/// Trains from scratch, or resumes exactly from a snapshot. The test set is scored once, with the best weights, and so
/// is the whole of a validation text that has a sample.
Outcome train(Objective& objective, const Settings& settings, std::optional<Snapshot> from, TrainingSink& sink);

/// Estimates parameters, memory and disk. `floatsPerToken` counts the activations kept for the backward pass.
Estimate measure(Objective& objective, const Settings& settings, size_t floatsPerToken);

/// Estimates the training time in seconds, by timing a few steps.
double timeTrial(Objective& objective, const Settings& settings);

}  // namespace lexiscope::nn

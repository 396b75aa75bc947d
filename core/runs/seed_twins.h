#pragma once

#include "core/runs/plan.h"

namespace lexiscope {

/// Returns a finished run, other than `besides`, that differs from `run` only in its seed, or null if none does.
const Run* seedTwinOf(const Run& run, const Run& besides, const std::vector<Run>& runs);

/// Returns whether training the run with another seed would give different embeddings.
bool variesWithSeed(const Run& run);
/// Returns a request to repeat the run with a seed that neither it nor `besides` has.
RunRequest seedTwinRequest(const Run& run, const Run& besides);

}  // namespace lexiscope

#pragma once

#include "core/runs/plan.h"

namespace lexiscope {

/// A finished run that differs from this one only in its seed, other than `besides`. Null if there is none.
const Run* seedTwinOf(const Run& run, const Run& besides, const std::vector<Run>& runs);

/// Whether training it with another seed would give other vectors.
bool variesWithSeed(const Run& run);
/// The same run with a seed that neither it nor `besides` has.
RunRequest seedTwinRequest(const Run& run, const Run& besides);

}  // namespace lexiscope

#pragma once

#include <optional>

#include "core/base/footprint.h"
#include "core/base/table.h"

namespace lexiscope {

/// Lists checkpoints that are known to work. The first column holds the source to import.
Table knownCheckpoints();

/// Returns what a listed source takes, without asking the Hub. Weights in the cache are taken to be the newest.
std::optional<Footprint> knownFootprint(std::string_view source);

}  // namespace lexiscope

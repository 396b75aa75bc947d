#pragma once

#include "core/base/json.h"

namespace lexiscope {

/// The settings of a stored run, with the value that describes the run for each setting that it is older than.
/// A new setting needs an entry here only if its default changes what a model does.
Json migratedSettings(Json stored);

}  // namespace lexiscope

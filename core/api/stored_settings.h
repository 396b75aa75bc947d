#pragma once

#include "core/base/json.h"

namespace lexiscope {

/// Adds to a stored run's settings those that were introduced after it was trained, with the values that describe it. A
/// new setting needs an entry here only if its default changes what a model does.
Json migratedSettings(Json stored);

}  // namespace lexiscope

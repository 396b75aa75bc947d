#pragma once

#include "core/api/family.h"

namespace lexiscope::neural {

Family latentGptFamily();

}  // namespace lexiscope::neural

#pragma once

#include "core/api/family.h"

namespace lexiscope::neural {

/// elmo_network.h has the model.
Family elmoFamily();

}  // namespace lexiscope::neural

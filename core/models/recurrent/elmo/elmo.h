#pragma once

#include "core/api/family.h"

namespace lexiscope::neural {

/// ELMo, which is described in elmo_network.h.
Family elmoFamily();

}  // namespace lexiscope::neural

#pragma once

#include "core/api/family.h"

namespace lexiscope::neural {

Family probeFamily();
Family tagLmFamily();

}  // namespace lexiscope::neural

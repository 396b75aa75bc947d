#pragma once

#include "core/api/family.h"

namespace lexiscope::neural {

/// translator_network.h has the model.
Family translatorFamily();

}  // namespace lexiscope::neural

#pragma once

#include "core/api/family.h"

namespace lexiscope::neural {

/// The encoder-decoder translator, which is described in translator_network.h.
Family translatorFamily();

}  // namespace lexiscope::neural

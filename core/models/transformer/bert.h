#pragma once

#include "core/api/family.h"

namespace lexiscope::neural {

/// The network is in bert_network.h, and its training objective in pretraining.h.
Family bertFamily();

}  // namespace lexiscope::neural

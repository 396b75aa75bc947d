#pragma once

// Feed-forward language models, which condition on a fixed number of previous tokens.

#include "core/api/family.h"

namespace lexiscope::neural {

Family nnlmFamily();
Family hlblFamily();
Family convolutionFamily();

}  // namespace lexiscope::neural

#pragma once

#include "core/api/family.h"

namespace lexiscope::counts {

// Models built on co-occurrence counts. GloVe is described in glove.cpp, and the others in counts.cpp.
Family oneHotFamily();
Family tfIdfFamily();
Family ppmiFamily();
Family lsaFamily();
Family gloveFamily();

}  // namespace lexiscope::counts

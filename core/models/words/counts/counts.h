#pragma once

#include "core/api/family.h"

namespace lexiscope::counts {

// counts.cpp has these four models, and glove.cpp the last.
Family oneHotFamily();
Family tfIdfFamily();
Family ppmiFamily();
Family lsaFamily();
Family gloveFamily();

}  // namespace lexiscope::counts

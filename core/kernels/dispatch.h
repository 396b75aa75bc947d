#pragma once

#include <string>

namespace lexiscope::kernels {

/// Returns which build of the kernels is in use, from 0 to 2: the highest that the processor can run, and no higher
/// than $LEXISCOPE_KERNEL_LEVEL. CMakeLists.txt gives the instructions of each level.
int level();

/// Names the instructions in use, such as "AVX2" or "AVX-512 with bfloat16".
std::string instructionSet();

}  // namespace lexiscope::kernels

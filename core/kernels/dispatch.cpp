#include "core/kernels/dispatch.h"

#include <QtGlobal>
#include <algorithm>
#include <array>
#include <type_traits>

#include "core/kernels/neural.h"
#include "core/kernels/packed.h"
#include "core/kernels/patches.h"
#include "core/kernels/precision.h"
#include "core/kernels/rows.h"
#include "core/platform/processor.h"

namespace lexiscope::kernels {
namespace {

#if defined(__x86_64__)
constexpr std::array levelNames{"SSE2", "AVX2", "AVX-512"};
#elif defined(__aarch64__)
constexpr std::array levelNames{"NEON", "NEON and DotProd", "NEON and DotProd"};
#else
constexpr std::array levelNames{"portable"};
#endif

int chooseLevel() {
    const platform::Processor processor = platform::describeProcessor();
    const int highest = processor.avx512 || (processor.dotProduct && processor.bfloat16) ? 2
                        : processor.avx2 || processor.dotProduct                         ? 1
                                                                                         : 0;
    bool isCapped = false;
    const int cap = qEnvironmentVariableIntValue("LEXISCOPE_KERNEL_LEVEL", &isCapped);
    return isCapped ? std::clamp(cap, 0, highest) : highest;
}

}  // namespace

int level() {
    static const int chosen = chooseLevel();
    return chosen;
}

std::string instructionSet() {
    return std::string(levelNames.at(level())) + (hasBfloat16() ? " with bfloat16" : "");
}

// Declares a kernel's three builds, and points the kernel at one of them before main() starts.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that is being declared.
#define LEXISCOPE_DISPATCH(name)                \
    namespace level0 {                          \
    std::remove_pointer_t<decltype(name)> name; \
    }                                           \
    namespace level1 {                          \
    std::remove_pointer_t<decltype(name)> name; \
    }                                           \
    namespace level2 {                          \
    std::remove_pointer_t<decltype(name)> name; \
    }                                           \
    decltype(name) name = std::array{level0::name, level1::name, level2::name}[level()]
// NOLINTEND(bugprone-macro-parentheses)

LEXISCOPE_DISPATCH(dot);
LEXISCOPE_DISPATCH(argmax);
LEXISCOPE_DISPATCH(addScaled);
LEXISCOPE_DISPATCH(dotByteRows);
LEXISCOPE_DISPATCH(activate);
LEXISCOPE_DISPATCH(activateBackward);
LEXISCOPE_DISPATCH(combine);
LEXISCOPE_DISPATCH(addProducts);
LEXISCOPE_DISPATCH(scale);
LEXISCOPE_DISPATCH(dropout);
LEXISCOPE_DISPATCH(normaliseRow);
LEXISCOPE_DISPATCH(normaliseRowBackward);
LEXISCOPE_DISPATCH(rotatePairs);
LEXISCOPE_DISPATCH(exponentiate);
LEXISCOPE_DISPATCH(softmaxBackward);
LEXISCOPE_DISPATCH(lstmStep);
LEXISCOPE_DISPATCH(lstmStepBackward);
LEXISCOPE_DISPATCH(adamUpdate);
LEXISCOPE_DISPATCH(packedBytes);
LEXISCOPE_DISPATCH(pack);
LEXISCOPE_DISPATCH(matmulPacked);
LEXISCOPE_DISPATCH(matmulTransposed);
LEXISCOPE_DISPATCH(unpackColumn);
LEXISCOPE_DISPATCH(widen);
LEXISCOPE_DISPATCH(addPatchPairs);
LEXISCOPE_DISPATCH(matmul);
LEXISCOPE_DISPATCH(sumRows);
LEXISCOPE_DISPATCH(addToRows);
LEXISCOPE_DISPATCH(addClamped);
LEXISCOPE_DISPATCH(clampedBackward);
LEXISCOPE_DISPATCH(trainGlove);
LEXISCOPE_DISPATCH(trainSkipGram);
LEXISCOPE_DISPATCH(trainCbow);

}  // namespace lexiscope::kernels

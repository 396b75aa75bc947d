#include "core/kernels/precision.h"

#include "core/kernels/dispatch.h"
#include "core/platform/processor.h"

namespace lexiscope::kernels {
namespace {

thread_local Precision threadPrecision = Precision::Float32;

}  // namespace

bool hasBfloat16() {
    static const bool has = level() == 2 && platform::describeProcessor().bfloat16;
    return has;
}

Precision fastestPrecision() {
    if (hasBfloat16()) return Precision::Bfloat16;
    return level() == 1 && platform::describeProcessor().fastIntegers ? Precision::Int16 : Precision::Float32;
}

void setMatmulPrecision(Precision precision) {
    threadPrecision = precision == Precision::Bfloat16 && !hasBfloat16() ? Precision::Float32 : precision;
}

Precision matmulPrecision() {
    return threadPrecision;
}

}  // namespace lexiscope::kernels

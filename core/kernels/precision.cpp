#include "core/kernels/precision.h"

namespace lexiscope::kernels {
namespace {

thread_local Precision threadPrecision = Precision::Float32;

}  // namespace

bool hasBfloat16() {
#if defined(__AVX512F__)
    return __builtin_cpu_supports("avx512bf16") != 0;
#else
    return false;
#endif
}

Precision fastestPrecision() {
    if (hasBfloat16()) return Precision::Bfloat16;
#if defined(__AVX2__) && !defined(__AVX512F__)
    // These processors have two multipliers for floats but only one for whole numbers.
    if (!__builtin_cpu_is("haswell") && !__builtin_cpu_is("broadwell") && !__builtin_cpu_is("amdfam15h") &&
        !__builtin_cpu_is("amdfam17h"))
        return Precision::Int16;
#endif
    return Precision::Float32;
}

void setMatmulPrecision(Precision precision) {
    threadPrecision = precision == Precision::Bfloat16 && !hasBfloat16() ? Precision::Float32 : precision;
}

Precision matmulPrecision() {
    return threadPrecision;
}

}  // namespace lexiscope::kernels

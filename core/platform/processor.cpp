// An x86 processor describes itself. On ARM only the operating system may ask, so each system's machine.cpp does.

#include "core/platform/processor.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace lexiscope::platform {

#if defined(__x86_64__)

Processor describeProcessor() {
    __builtin_cpu_init();  // This may run before main().
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl");
    // These processors have two multipliers for floats but only one for whole numbers.
    const bool oneMultiplier = __builtin_cpu_is("haswell") || __builtin_cpu_is("broadwell") ||
                               __builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h");
    return {.avx2 = avx2,
            .avx512 = avx512,
            .bfloat16 = avx512 && __builtin_cpu_supports("avx512bf16"),
            .fastIntegers = avx2 && !oneMultiplier};
}

FlushDenormals::FlushDenormals() : saved_(_mm_getcsr()) {
    constexpr unsigned flushResults = 0x8000;
    constexpr unsigned flushOperands = 0x40;
    _mm_setcsr(static_cast<unsigned>(saved_) | flushResults | flushOperands);
}

FlushDenormals::~FlushDenormals() {
    _mm_setcsr(static_cast<unsigned>(saved_));
}

#elif defined(__aarch64__)

FlushDenormals::FlushDenormals() {
    constexpr uint64_t flushToZero = uint64_t{1} << 24;
    asm volatile("mrs %0, fpcr" : "=r"(saved_));
    asm volatile("msr fpcr, %0" : : "r"(saved_ | flushToZero) : "memory");
}

FlushDenormals::~FlushDenormals() {
    asm volatile("msr fpcr, %0" : : "r"(saved_) : "memory");
}

#else

Processor describeProcessor() {
    return {};
}

FlushDenormals::FlushDenormals() = default;
FlushDenormals::~FlushDenormals() = default;

#endif

}  // namespace lexiscope::platform

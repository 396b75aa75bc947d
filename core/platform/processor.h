#pragma once

#include <cstdint>

namespace lexiscope::platform {

/// What this processor and its operating system offer beyond the baseline of their architecture.
struct Processor {
    bool avx2 = false;          ///< All of x86-64-v3.
    bool avx512 = false;        ///< All of x86-64-v4.
    bool dotProduct = false;    ///< ARM's dot products of bytes.
    bool bfloat16 = false;      ///< Dot products of bfloat16 pairs.
    bool fastIntegers = false;  ///< AVX2 multiplies 16-bit integers at least as often as it multiplies floats.
};

Processor describeProcessor();

/// Tells the processor that the calling thread is waiting in a loop.
inline void pauseSpinning() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
}

/// While it lives, the calling thread counts denormal numbers as zero. Arithmetic on them is many times slower, and
/// nothing trained here depends on them.
class FlushDenormals {
public:
    FlushDenormals();
    ~FlushDenormals();
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;

private:
    uint64_t saved_ = 0;
};

}  // namespace lexiscope::platform

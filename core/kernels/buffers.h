#pragma once

// The working memory of matrix products. It lives outside the builds for each instruction set, since those must not
// instantiate a container: the linker would keep one build's copy of its code for the whole program.

#include <cstddef>

namespace lexiscope::kernels {

enum class Buffer {
    Left,      ///< The left operand, rounded.
    Group,     ///< One group of its rows, made contiguous.
    Block,     ///< A block of the right operand, in panels.
    Unpacked,  ///< A block of a packed matrix, as an ordinary one.
};

/// Returns the calling thread's buffer, which starts on a cache line. Asking for more floats than before may move it.
float* threadBuffer(Buffer buffer, size_t floats);

}  // namespace lexiscope::kernels

#pragma once

#include "core/kernels/kernels.h"

namespace lexiscope::kernels {

/// Table rows are padded with zeros to a multiple of this many floats: one cache line, and the widest vector.
constexpr size_t rowAlignment = 16;

/// One yes-or-no question put to a context: is this output row the right one (or the right turn in the tree)?
struct Target {
    uint32_t row;
    float label;
};

/// The words in [begin, end) other than the one at `centre`, and the targets in [firstTarget, endTarget).
struct Window {
    uint32_t begin;
    uint32_t centre;
    uint32_t end;
    uint32_t firstTarget;
    uint32_t endTarget;
};

/// A stretch of text with every random choice already made.
struct WindowBatch {
    const uint32_t* words;
    const Target* targets;
    const Window* windows;
    size_t windowCount;
    float rate;
    size_t measureEvery;  ///< The loss is summed over every n-th window, as logarithms cost more than the update.
};

struct Tables {
    float* input;
    float* output;
    size_t stride;
    const float* offsets = nullptr;  ///< If given, each output row's is taken from its scores.
};

/// Logistic loss before the update, summed over predictions: pairs for skip-gram, windows for CBOW.
struct Loss {
    double total = 0;
    uint64_t predictions = 0;
};

/// Each context word answers the window's targets. All pairs of a window are scored first, then applied together.
LEXISCOPE_KERNEL Loss trainSkipGram(const Tables& tables, const WindowBatch& batch);

/// The mean of the context words answers the window's targets. `scratch` holds 2 * stride floats.
LEXISCOPE_KERNEL Loss trainCbow(const Tables& tables, const WindowBatch& batch, float* scratch);

}  // namespace lexiscope::kernels

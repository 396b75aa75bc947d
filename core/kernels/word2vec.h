#pragma once

#include "core/kernels/kernels.h"

namespace lexiscope::kernels {

/// Embeddings are padded with zeros to a multiple of this many floats: one cache line, and the widest SIMD vector.
constexpr size_t rowAlignment = 16;

/// An output row and its label: 1 for the true word and 0 for a negative sample, or a branch in hierarchical softmax.
struct Target {
    uint32_t row;
    float label;
};

/// The context words in [begin, end), except the word at `centre`, and the targets in [firstTarget, endTarget).
struct Window {
    uint32_t begin;
    uint32_t centre;
    uint32_t end;
    uint32_t firstTarget;
    uint32_t endTarget;
};

/// A span of text whose windows and negative samples have already been drawn.
struct WindowBatch {
    const uint32_t* words;
    const Target* targets;
    const Window* windows;
    size_t windowCount;
    float rate;
    size_t measureEvery;  ///< Only every n-th window adds to the loss, as logarithms cost more than the update.
};

struct Tables {
    float* input;
    float* output;
    size_t stride;
    const float* offsets = nullptr;  ///< If not null, offsets[row] is subtracted from that output row's scores.
};

/// Logistic loss before the update, summed over predictions: pairs for skip-gram, windows for CBOW.
struct Loss {
    double total = 0;
    uint64_t predictions = 0;
};

/// Each context word predicts the window's targets. All pairs of a window are scored first, then updated together.
extern Kernel<Loss(const Tables& tables, const WindowBatch& batch)> trainSkipGram;

/// The mean context embedding predicts the window's targets. Columns beyond `dimension` must be zero. `scratch` holds
/// stride + rowAlignment floats, and one more for each target of the window that has most.
extern Kernel<Loss(const Tables& tables, const WindowBatch& batch, size_t dimension, float* scratch)> trainCbow;

}  // namespace lexiscope::kernels

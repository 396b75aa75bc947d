#pragma once

#include "core/kernels/kernels.h"

namespace lexiscope::kernels {

/// Two rectangles of a picture, at offsets `here` and `there`, whose corresponding patches non-local means compares.
/// The picture is (planes, rows, stride) with a margin of half a patch. An offset locates a patch's top left corner.
struct PatchPairs {
    const float* picture;
    size_t planes;
    size_t planeSize;
    size_t stride;
    size_t patch;
    size_t here;
    size_t there;
    size_t rows;
    size_t columns;
    float allowance;  ///< The summed squared difference up to which a pair has weight 1.
    float sharpness;
};

/// With w = exp(−sharpness · max(0, difference − allowance)), adds w times each patch's centre to the other patch's
/// centre in `sums`, which has the picture's layout and one more plane for w. `scratch` holds patch + 1 rows.
extern Kernel<void(const PatchPairs& pairs, float* sums, float* scratch)> addPatchPairs;

}  // namespace lexiscope::kernels

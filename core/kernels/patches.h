#pragma once

#include "core/kernels/kernels.h"

namespace lexiscope::kernels {

/// Two rectangles of a picture, whose patches are compared place by place. The picture is planes of rows, with a margin
/// of half a patch; places are those of a patch's first corner.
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
    float allowance;  ///< Of the summed squared difference.
    float sharpness;
};

/// With w = exp(−sharpness · max(0, difference − allowance)), adds w times each patch's centre to the other's place in
/// `sums`, which is laid out as the picture is and has one more plane for w itself. `scratch` holds patch + 1 rows.
LEXISCOPE_KERNEL void addPatchPairs(const PatchPairs& pairs, float* sums, float* scratch);

}  // namespace lexiscope::kernels

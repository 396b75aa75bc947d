#include "core/kernels/patches.h"

#include "core/kernels/simd/simd.h"

namespace lexiscope::kernels::LEXISCOPE_LEVEL {

void addPatchPairs(const PatchPairs& pairs, float* sums, float* scratch) {
    const PatchPairs p = pairs;
    float* columnSums = scratch + p.patch * p.stride;
    for (size_t row = 0; row + 1 < p.rows + p.patch; ++row) {
        // Each row of differences serves `patch` rows of patches, so the latest are kept in a ring.
        sweep(p.columns + p.patch - 1, [&](auto at) {
            Floats squares{};
            for (size_t plane = 0; plane < p.planes; ++plane) {
                const float* line = p.picture + plane * p.planeSize + row * p.stride;
                const Floats difference = at(line + p.here) - at(line + p.there);
                squares += difference * difference;
            }
            at.put(scratch + row % p.patch * p.stride, squares);
            Floats column{};
            for (size_t i = 0; i < p.patch; ++i) column += at(scratch + i * p.stride);
            at.put(columnSums, column);
        });
        if (row + 1 < p.patch) continue;
        // The weights overwrite the oldest row of the ring.
        float* weights = scratch + (row + 1) % p.patch * p.stride;
        sweep(p.columns, [&](auto at) {
            Floats excess = Floats{} - p.allowance;
            for (size_t i = 0; i < p.patch; ++i) excess += at(columnSums + i);
            at.put(weights, exp(-p.sharpness * (excess < 0 ? Floats{} : excess)));
        });
        const size_t centre = (row - p.patch / 2) * p.stride + p.patch / 2;
        const auto pass = [&](size_t from, size_t to) {
            sweep(p.columns, [&](auto at) {
                const Floats weight = at(weights);
                for (size_t plane = 0; plane < p.planes; ++plane) {
                    float* sum = sums + plane * p.planeSize + to;
                    at.put(sum, at(sum) + weight * at(p.picture + plane * p.planeSize + from));
                }
                float* total = sums + p.planes * p.planeSize + to;
                at.put(total, at(total) + weight);
            });
        };
        pass(centre + p.here, centre + p.there);
        pass(centre + p.there, centre + p.here);
    }
}

}  // namespace lexiscope::kernels::LEXISCOPE_LEVEL

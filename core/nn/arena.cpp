#include "core/nn/arena.h"

#include <bit>
#include <utility>

#include "core/platform/memory.h"

namespace lexiscope::nn {

Arena::Buffer Arena::allocate(size_t size) {
    // AddressSanitizer sees neither an overrun within a slab nor the use of a buffer that was given back.
    if (platform::addressSanitizer) {
        taken_ += size;
        return Buffer(new float[size], {nullptr});
    }
    // Four sizes to each doubling, so that batches of varying length share buffers.
    const size_t grain = std::max<size_t>(16, std::bit_floor(size) / 4);
    size = (std::max<size_t>(size, 1) + grain - 1) / grain * grain;
    std::vector<float*>& freeList = freeLists_[size];
    if (freeList.empty()) {
        if (slabs_.empty() || used_ + size > slabs_.back().columns()) {
            // The first is too small for a huge page, which would take longer to clear than a short text takes to read.
            slabs_.emplace_back(1, std::max(size, size_t{1} << (slabs_.empty() ? 18 : 22)));
            used_ = 0;
        }
        freeList.push_back(slabs_.back().data() + std::exchange(used_, used_ + size));
        taken_ += size;
    }
    Buffer buffer(freeList.back(), {&freeList});
    freeList.pop_back();
    return buffer;
}

}  // namespace lexiscope::nn

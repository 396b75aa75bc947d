#include "core/nn/arena.h"

#include <bit>
#include <utility>

#include "core/platform/memory.h"

namespace lexiscope::nn {

Arena::Buffer Arena::allocate(size_t size) {
    // AddressSanitizer cannot detect an overrun within a slab, or the use of a released buffer.
    if (platform::addressSanitizer) {
        taken_ += size;
        return Buffer(new float[size], {nullptr});
    }
    // Sizes are rounded up to four for each power of two, so that batches of varying length share buffers.
    const size_t grain = std::max<size_t>(16, std::bit_floor(size) / 4);
    size = (std::max<size_t>(size, 1) + grain - 1) / grain * grain;
    std::vector<float*>& freeList = freeLists_[size];
    if (freeList.empty()) {
        for (; slab_ < slabs_.size() && used_ + size > slabs_[slab_].columns(); ++slab_) used_ = 0;
        // The first slab is smaller than a huge page, which takes longer to clear than a short text to process.
        if (slab_ == slabs_.size()) slabs_.emplace_back(1, std::max(size, size_t{1} << (slabs_.empty() ? 18 : 22)));
        freeList.push_back(slabs_[slab_].data() + std::exchange(used_, used_ + size));
        taken_ += size;
        ++buffers_;
    }
    Buffer buffer(freeList.back(), {&freeList});
    freeList.pop_back();
    return buffer;
}

void Arena::shrink() {
    regroup();
    if (buffers_ == 0) slabs_.clear();
}

void Arena::regroup() {
    size_t released = 0;
    for (const auto& [size, freeList] : freeLists_) released += freeList.size();
    if (released < buffers_) return;
    for (auto& [size, freeList] : freeLists_) freeList.clear();
    buffers_ = slab_ = used_ = taken_ = 0;
}

}  // namespace lexiscope::nn

#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include "core/math/matrix.h"

namespace lexiscope::nn {

/// Lends one thread its buffers. What comes back is lent again while it is still in the cache, and after the first
/// step nothing is asked of the system.
class Arena {
public:
    struct Return {
        std::vector<float*>* freeList;  ///< Null for a buffer from the heap.
        void operator()(float* values) const { freeList != nullptr ? freeList->push_back(values) : delete[] values; }
    };
    /// It must go before its arena does.
    using Buffer = std::unique_ptr<float[], Return>;

    /// The contents are whatever was there before.
    Buffer allocate(size_t size);
    /// The floats of all the buffers that it has had to make.
    size_t taken() const { return taken_; }

private:
    std::vector<Matrix> slabs_;
    size_t taken_ = 0;
    size_t used_ = 0;  ///< Of the last slab.
    std::map<size_t, std::vector<float*>> freeLists_;
};

}  // namespace lexiscope::nn

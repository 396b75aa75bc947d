#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include "core/math/matrix.h"

namespace lexiscope::nn {

/// A memory pool for one thread. Released buffers are reused while still in the CPU cache, so that steps after the
/// first allocate nothing from the system.
class Arena {
public:
    struct Return {
        std::vector<float*>* freeList;  ///< Null for a buffer from the heap.
        void operator()(float* values) const { freeList != nullptr ? freeList->push_back(values) : delete[] values; }
    };
    /// A buffer must be destroyed before its arena.
    using Buffer = std::unique_ptr<float[], Return>;

    /// Returns `size` uninitialised floats.
    Buffer allocate(size_t size);
    /// If every buffer has been released, lets their memory be divided anew. Batches of varying length would otherwise
    /// each keep buffers of their own sizes.
    void regroup();
    /// Like regroup(), and also gives the memory back to the system.
    void shrink();
    /// Returns the total size, in floats, of the buffers created so far.
    size_t taken() const { return taken_; }

private:
    std::vector<Matrix> slabs_;
    size_t taken_ = 0;
    size_t buffers_ = 0;  ///< How many have been cut from the slabs.
    size_t slab_ = 0;     ///< The slab from which buffers are being cut.
    size_t used_ = 0;     ///< The floats in use in that slab.
    std::map<size_t, std::vector<float*>> freeLists_;
};

}  // namespace lexiscope::nn

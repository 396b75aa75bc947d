#pragma once

#include <cstdint>
#include <string>

#include "core/base/error.h"
#include "core/base/files.h"

namespace lexiscope {

/// A model needs more memory than is available.
class MemoryShortage : public Error {
public:
    using Error::Error;
};

/// The bytes that are available for use.
struct Capacity {
    uint64_t memory = 0;
    uint64_t disk = 0;
};

/// What it takes to download or load something, as far as that is known beforehand.
struct Footprint {
    std::string name;
    uint64_t memory = 0;    ///< The estimated peak.
    uint64_t download = 0;  ///< The bytes still to be fetched.
    uint64_t disk = 0;      ///< The bytes still to be written, downloads included.
    Path folder;            ///< Where those are written. It need not exist yet.

    /// Measures what this machine has available now.
    Capacity capacity() const;
    bool fits(const Capacity& available) const { return memory <= available.memory && disk <= available.disk; }
    /// Says in full sentences what is needed and what is available, or else why that does not fit.
    std::string describe(const Capacity& available) const;
    /// Throws MemoryShortage or DiskFull unless it fits.
    void require(const Capacity& available) const;
    void require() const { require(capacity()); }
};

/// Returns the bytes that can still be written to a folder's disk. The folder need not exist yet.
uint64_t freeDisk(Path folder);

}  // namespace lexiscope

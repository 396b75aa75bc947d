#include "core/base/limits.h"

#include "core/base/error.h"
#include "core/base/strings.h"

namespace lexiscope::limits {

void requireRoomFor(uint64_t bytes, std::string_view name, uint64_t limit) {
    if (bytes > limit)
        throw Error("{} is over {}, the most that fits here. Use a part of it.", name, formatBytes(limit));
}

}  // namespace lexiscope::limits

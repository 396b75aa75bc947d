// Every parser of the product, with samples to mutate: for libFuzzer, and for a quick round in the test suite.
#pragma once

#include <functional>
#include <vector>

#include "core/base/files.h"

namespace lexiscope::test {

struct Reader {
    std::string name;
    std::vector<std::string> samples;  ///< Each is accepted.
    /// Reads the bytes and uses what they gave. The first byte chooses among its variants.
    std::function<void(uint8_t variant, std::string_view bytes)> use;

    /// The message of an Error, or nothing. Any other exception is a finding, and is let through.
    std::string refusalOf(std::string_view bytes) const;
};

const std::vector<Reader>& allReaders();

}  // namespace lexiscope::test

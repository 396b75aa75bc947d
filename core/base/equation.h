#pragma once

#include <string>
#include <vector>

namespace lexiscope {

/// An equation of resources/equations/equations.toml, with the numbers to put in it.
struct Equation {
    std::string name;                 ///< Empty if there is no equation to show.
    std::vector<std::string> values;  ///< One for each numbered slot, from the first.

    bool operator==(const Equation&) const = default;
};

}  // namespace lexiscope

#pragma once

#include <string>
#include <vector>

namespace lexiscope::derive {

/// For each phrase, whether its words stand one after another in a line of the text, whatever their case and
/// punctuation.
std::vector<bool> occurIn(const std::string& text, const std::vector<std::string>& phrases);

}  // namespace lexiscope::derive

#pragma once

#include <string>
#include <vector>

namespace lexiscope::derive {

/// Returns, for each phrase, whether its words occur consecutively in a line of the text, ignoring case and
/// punctuation.
std::vector<bool> occurIn(const std::string& text, const std::vector<std::string>& phrases);

}  // namespace lexiscope::derive

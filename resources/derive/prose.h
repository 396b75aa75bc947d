#pragma once

#include <map>
#include <string>
#include <string_view>

namespace lexiscope::derive {

/// Splits lines such as "Ge1:1 In the beginning…" into "prose", "prose-valid" and "prose-test", with a verse on each
/// line and a blank line after a chapter. The validation and test sets each get one chapter in twenty.
std::map<std::string, std::string> splitChapters(std::string_view verses);

}  // namespace lexiscope::derive

#pragma once

// The part of the Jinja template language that chat templates use: if, for and set, with Python's expressions and the
// common filters. Macros, inclusion and anything else are refused by name. A template cannot reach files or the
// network.

#include <string>
#include <string_view>

#include "core/base/json.h"

namespace lexiscope {

/// Renders a chat template as transformers does. `variables` is an object. Throws an Error that says what the template
/// did, if it is malformed, uses something that is not supported, or calls raise_exception.
std::string renderChatTemplate(std::string_view source, const Json& variables);

}  // namespace lexiscope

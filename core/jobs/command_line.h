#pragma once

#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/json.h"

namespace lexiscope {

/// A lexiscope-cli command, quoted so that a POSIX shell passes every word on as it is.
/// `options` maps flags to values; true and false give --flag and --no-flag, and a list repeats its flag.
std::string commandLine(const Path& workspace, const std::string& command, const std::vector<std::string>& arguments,
                        const Json& options = Json::object());

}  // namespace lexiscope

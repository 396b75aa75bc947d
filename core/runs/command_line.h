#pragma once

#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/runs/plan.h"

namespace lexiscope {

/// Quoted if need be, so that a POSIX shell passes it on as it is.
std::string shellWord(const std::string& word);

/// The options with which `train` or `sweep` makes such a request.
Json trainOptions(const RunRequest& request);

/// A lexiscope-cli command, quoted so that a POSIX shell passes every word on as it is.
/// `options` maps flags to values; true and false give --flag and --no-flag, and a list repeats its flag. An empty
/// `workspace` is left unsaid.
std::string commandLine(const Path& workspace, const std::string& command, const std::vector<std::string>& arguments,
                        const Json& options = Json::object());

}  // namespace lexiscope

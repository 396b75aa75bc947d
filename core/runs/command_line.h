#pragma once

#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/shell.h"
#include "core/runs/plan.h"

namespace lexiscope {

/// Returns the options of the `train` or `sweep` command that reproduce the request.
Json trainOptions(const RunRequest& request);

/// Returns a lexiscope-cli command, quoted for the shell. `options` maps flags to values: true and false give
/// --flag and --no-flag, and a list repeats its flag. An empty or default `workspace` is omitted.
std::string commandLine(const Path& workspace, const std::string& command, const std::vector<std::string>& arguments,
                        const Json& options = Json::object(), Shell shell = usersShell());

}  // namespace lexiscope

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/files.h"

namespace lexiscope {

struct Row {
    size_t line;
    std::string text;
    std::vector<std::string> fields;
};

/// The lines of a small table, without blank ones and # comments. Fields are separated by tabs, semicolons, commas
/// or spaces: the first of those that makes a fair share of rows `wellFormed`. Commas and semicolons follow a
/// spreadsheet's quoting.
std::vector<Row> readRows(const Path& path, const std::string& encoding,
                          const std::function<bool(const std::vector<std::string>&)>& wellFormed);

}  // namespace lexiscope

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/files.h"

namespace lexiscope {

/// Returns every line of a file that is small enough to hold as a list. Throws if the file exceeds the limits of lists.
std::vector<std::string> readLines(const Path& path, const std::string& encoding = "utf-8");

struct Row {
    size_t line;
    std::string text;
    std::vector<std::string> fields;
};

/// Reads a small table, skipping blank lines and # comments. The separator is the first of tab, semicolon, comma and
/// space that makes at least half as many rows `wellFormed` as the best of them. Fields may be quoted as in CSV.
std::vector<Row> readRows(const Path& path, const std::string& encoding,
                          const std::function<bool(const std::vector<std::string>&)>& wellFormed);

}  // namespace lexiscope

#pragma once

#include "core/base/error.h"
#include "core/base/files.h"

namespace lexiscope {

/// Converts the first non-empty sheet of an .xlsx workbook to CSV. A formula gives the value that was saved with it,
/// and a date its serial number. `warnings` names the other sheets.
std::string workbookAsCsv(const Path& path, Warnings& warnings);

}  // namespace lexiscope

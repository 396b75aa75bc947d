#pragma once

#include "core/base/error.h"
#include "core/base/files.h"

namespace lexiscope {

/// The first sheet of an .xlsx workbook that has any cells, with a line for each row. A formula gives the value that
/// was saved with it, and a date its serial number. `warnings` names the other sheets.
std::string workbookAsCsv(const Path& path, Warnings& warnings);

}  // namespace lexiscope

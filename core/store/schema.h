#pragma once

#include "core/store/database.h"

namespace lexiscope {

/// Returns the database format that this version writes, as kept in `PRAGMA user_version`.
int workspaceFormat();

/// Creates the tables or brings them up to date. A newer format, or another program's database, is refused untouched.
void migrate(Database& database);

}  // namespace lexiscope

#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/base/table.h"
#include "core/store/runs.h"

namespace lexiscope {

/// Follows the nearest neighbours of some words through a run's snapshots. It remembers the rows it has made, so that
/// following a run in training loads each snapshot once.
class WordWatch {
public:
    /// A row for each snapshot, newest first. `words` are separated by commas, or if there are none, by spaces; if it
    /// is empty, some are chosen.
    Table follow(Workspace& workspace, const Run& run, const std::string& words, const Progress& progress = {});

private:
    std::string subject_;
    std::vector<std::string> columns_;
    std::map<std::string, std::vector<Cell>> rows_;  ///< By weights file.
};

}  // namespace lexiscope

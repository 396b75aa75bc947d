#pragma once

#include "core/download/catalogue.h"
#include "core/store/workspace.h"

namespace lexiscope {

/// Returns the folder in which a workspace keeps downloaded analogy and similarity sets.
Path evaluationSetFolder(const Path& workspace);
/// Returns the folder in which it keeps downloaded minimal pairs.
Path minimalPairFolder(const Path& workspace);

/// Downloads every part into the workspace, and returns a reference to each: a source, a path or a run's id. If
/// $LEXISCOPE_MIRROR is set, each file is fetched from that address followed by the file's own name.
std::vector<std::string> installDownload(Workspace& workspace, const Download& download, const Progress& progress = {});

}  // namespace lexiscope

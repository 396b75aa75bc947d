#pragma once

#include "core/download/catalogue.h"
#include "core/store/workspace.h"

namespace lexiscope {

/// Where a workspace keeps downloaded analogy and similarity sets.
Path evaluationSetFolder(const Path& workspace);

/// Fetches every part and adds it to the workspace. Returns how to refer to each: a source, a path or a run's id.
/// With a `mirror`, each file is fetched from that address followed by the file's own name.
std::vector<std::string> installDownload(Workspace& workspace, const Download& download, const std::string& mirror = {},
                                         const Progress& progress = {});

}  // namespace lexiscope

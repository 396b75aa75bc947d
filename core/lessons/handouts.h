#pragma once

#include "core/base/progress.h"
#include "core/lessons/lesson.h"

namespace lexiscope {

/// Where a lesson's hand-out with that extension goes in a folder.
Path handoutPath(const Lesson& lesson, const Path& folder, const std::string& extension);

/// Has the window's program draw a prepared lesson's PDF and HTML hand-outs, with no display.
void requestHandouts(const Path& workspace, const Lesson& lesson, const Path& folder, const Progress& progress = {});

}  // namespace lexiscope

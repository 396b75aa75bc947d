#pragma once

#include "core/base/progress.h"
#include "core/lessons/lesson.h"

namespace lexiscope {

/// Returns the path in `folder` of the lesson's hand-out with the given extension.
Path handoutPath(const Lesson& lesson, const Path& folder, const std::string& extension);

/// Runs the graphical program off screen to draw a prepared lesson's PDF and HTML hand-outs.
void requestHandouts(const Path& workspace, const Lesson& lesson, const Path& folder, const Progress& progress = {});

}  // namespace lexiscope

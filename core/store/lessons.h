#pragma once

#include <string>
#include <vector>

#include "core/store/workspace.h"

namespace lexiscope {

/// A lesson that the user made or imported, as its file would hold it.
struct StoredLesson {
    std::string id;
    std::string name;
    Json content;

    bool operator==(const StoredLesson&) const = default;
};

/// Adds the lesson, or replaces the lesson that has the same id.
void storeLesson(Workspace& workspace, const StoredLesson& lesson);
/// Returns the lessons, oldest first.
std::vector<StoredLesson> listStoredLessons(Workspace& workspace);
void deleteLesson(Workspace& workspace, const std::string& id);

}  // namespace lexiscope

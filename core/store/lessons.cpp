#include "core/store/lessons.h"

namespace lexiscope {

void storeLesson(Workspace& workspace, const StoredLesson& lesson) {
    workspace.database().query(
        "INSERT INTO lessons (id, name, content, created) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET name = excluded.name, content = excluded.content",
        {lesson.id, requireName(lesson.name), lesson.content, timestamp()});
}

std::vector<StoredLesson> listStoredLessons(Workspace& workspace) {
    std::vector<StoredLesson> lessons;
    for (const Json& row : workspace.database().query("SELECT * FROM lessons ORDER BY created, rowid"))
        lessons.push_back({row.at("id"), row.at("name"), jsonColumn(row, "content")});
    return lessons;
}

void deleteLesson(Workspace& workspace, const std::string& id) {
    workspace.database().query("DELETE FROM lessons WHERE id = ?", {id});
}

}  // namespace lexiscope

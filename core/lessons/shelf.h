// The lessons that a workspace offers: the built-in lessons and its own.
#pragma once

#include "core/lessons/lesson.h"

namespace lexiscope {

const std::vector<Lesson>& builtinLessons();
/// Returns the built-in lessons, followed by the workspace's own.
std::vector<Lesson> listLessons(Workspace& workspace);
/// Finds a lesson by its name, number, title or id, or by a unique prefix, or reads it from a file.
Lesson findLesson(Workspace& workspace, const std::string& reference);

/// Returns the lesson on the user's corpus, copying a file into the workspace. An empty source changes nothing.
Lesson onOwnCorpus(Workspace& workspace, const Lesson& lesson, const std::string& source,
                   const std::string& encoding = "utf-8");

/// Checks and stores a lesson, unless the workspace already has it. freeName() resolves a clash of titles.
Lesson addLesson(Workspace& workspace, const Json& content, const std::string& author = {});
/// Checks the content and replaces the lesson's with it. A built-in lesson is copied instead of changed.
Lesson saveLesson(Workspace& workspace, const Lesson& lesson, const Json& content);
/// Deletes a lesson but not its runs. Throws for a built-in lesson.
void removeLesson(Workspace& workspace, const Lesson& lesson);

/// Returns a step that shows a saved view. `notes` may hold its "title", "text", "equation" and "try".
Json stepFromView(Workspace& workspace, const SavedView& view, const Json& notes);
/// Returns the content with one step moved. Both indices count from 0.
Json withStepMoved(Json content, size_t from, size_t to);

/// Returns `wanted` if it is free. Otherwise appends the author in brackets and, if needed, a number.
std::string freeName(const std::string& wanted, const std::string& author,
                     const std::function<bool(const std::string&)>& isTaken);

}  // namespace lexiscope

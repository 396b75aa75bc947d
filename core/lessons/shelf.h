// The lessons that a workspace offers: those built in, and its own.
#pragma once

#include "core/lessons/lesson.h"

namespace lexiscope {

const std::vector<Lesson>& builtinLessons();
/// Those, and then the workspace's own.
std::vector<Lesson> listLessons(Workspace& workspace);
/// By name, number, title or id, or by the start of one; or else the lesson in that file.
Lesson findLesson(Workspace& workspace, const std::string& reference);

/// The lesson on a corpus of the user's: any source, of which a file is first copied in. Empty leaves it as it is.
Lesson onOwnCorpus(Workspace& workspace, const Lesson& lesson, const std::string& source,
                   const std::string& encoding = "utf-8");

/// Checks the content and adds it, unless the workspace has it already. If its title is taken, it gets `author` or a
/// number after it.
Lesson addLesson(Workspace& workspace, const Json& content, const std::string& author = {});
/// Checks the content and puts it in the place of the lesson's. A built-in lesson stays, and the result is a copy.
Lesson saveLesson(Workspace& workspace, const Lesson& lesson, const Json& content);
/// Refuses a built-in lesson. Runs stay.
void removeLesson(Workspace& workspace, const Lesson& lesson);

/// A step that shows a saved view, with `notes` holding any of its "title", "text", "equation" and "try".
Json stepFromView(Workspace& workspace, const SavedView& view, const Json& notes);
/// The content with a step at another place. Both count from 0.
Json withStepMoved(Json content, size_t from, size_t to);

/// `wanted` if it is free; else with the author in brackets, and then a number, until it is.
std::string freeName(const std::string& wanted, const std::string& author,
                     const std::function<bool(const std::string&)>& isTaken);

}  // namespace lexiscope

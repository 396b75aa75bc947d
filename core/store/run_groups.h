#pragma once

#include <set>

#include "core/store/runs.h"

namespace lexiscope {

// How a long list of runs is arranged: in groups, with some runs pinned to the top and others hidden.

/// The start of the note of a run that was trained for a lesson. The lesson's title follows in quotes.
constexpr std::string_view lessonNote = "For the lesson ";

/// Returns the title of the lesson for which the run was trained, or an empty string.
std::string lessonOf(const Run& run);
/// Returns the name without the " seed=2" that a sweep adds.
std::string withoutSeed(const std::string& name);
/// Returns a key that the runs of one lesson or one sweep share, as do the starter models.
std::string batchKey(const Run& run);
/// Returns the names without what all of them share, if a sweep made them: "order=2" for "ngram order=2".
std::vector<std::string> whatDiffers(const std::vector<std::string>& names);
/// Returns the run's name, followed by that of its task if the name is only the model's, such as "probe 2".
std::string nameWithTask(const Run& run, const std::string& task);

/// The ids of the runs that the user has pinned or hidden.
struct RunFlags {
    enum class Flag { Pinned, Hidden };

    static RunFlags of(Workspace& workspace);
    /// Pinning a hidden run shows it again, and hiding a pinned run unpins it.
    static void set(Workspace& workspace, const std::string& id, Flag flag, bool on);

    std::set<std::string> pinned;
    std::set<std::string> hidden;

    bool operator==(const RunFlags&) const = default;
};

struct RunGroup {
    enum class Kind { Pinned, Single, Sweep, Seeds, Lesson, Starters, Hidden };

    struct Member {
        size_t run;         ///< An index into the runs that were grouped.
        std::string label;  ///< What tells the run from the others of the group.
    };

    Kind kind;
    std::string key;
    std::string title;
    std::vector<Member> members;
};

/// Groups runs that are in the order of listRuns(). Pinned runs come first and hidden ones last.
std::vector<RunGroup> groupRuns(const std::vector<Run>& runs, const RunFlags& flags);
/// Returns whether each word of the search occurs in the run's name, model, note or author, in any case.
bool matchesSearch(const Run& run, std::string_view search);

}  // namespace lexiscope

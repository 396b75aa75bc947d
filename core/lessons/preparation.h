#pragma once

#include "core/base/progress.h"
#include "core/lessons/lesson.h"
#include "core/store/runs.h"

namespace lexiscope {

/// Records which of a lesson's texts and runs a workspace has. Constructing one loads no text and no model.
class Preparation {
public:
    Preparation(Workspace& workspace, Lesson lesson);
    /// `runs` must list every run of the workspace.
    Preparation(Workspace& workspace, Lesson lesson, const std::vector<Run>& runs);

    /// Creates the missing texts and runs, reusing any equivalent run of the workspace. Each unfinished run is queued,
    /// or, if `train` is given, is passed to it before the next run is considered.
    void complete(Workspace& workspace, const Progress& progress, const std::function<void(const Run&)>& train = {});

    const Lesson& lesson() const { return lesson_; }
    /// Returns every seed of the lesson's run with this name, or the run with this id. Empty if any is missing.
    std::vector<Run> seedsOf(const std::string& name) const;
    /// Returns the lesson's runs that exist, in the lesson's order.
    const std::vector<Run>& runs() const { return own_; }

    /// Returns the runs under the names that the lesson's text uses, since a reused run may have another name. Runs
    /// that appear in the same step get different colours.
    std::vector<Run> asTaught() const;

    bool uses(const std::string& id) const { return runWithId(id) != nullptr; }

    size_t wanted() const;
    size_t finished() const;
    /// Returns whether all the runs that it lacks are in the queue. Sharing some with another lesson is not enough.
    bool isUnderWay() const;
    bool isReady() const;
    /// Estimates the time left, with any wait in the queue. A run that has not started counts with the time in the
    /// lesson file.
    double secondsLeft() const;
    /// Returns the reason why preparation cannot finish, or an empty string.
    std::string problem() const;
    /// Returns a phrase such as "ready", "about 2 min" or "3 of 9 runs, 40 s left".
    std::string state() const;

    /// Replaces the names of the lesson's texts and runs in a value with their sources and ids.
    Json resolved(const Json& value) const;
    ViewState viewOf(const LessonStep& step) const;

private:
    struct Text {
        std::string train;
        std::string valid;
    };

    const Run* runWithId(const std::string& id) const;
    /// Returns the ids of the runs that the lesson uses but does not train.
    std::vector<std::string> borrowed() const;
    std::string sourceOf(const std::string& source) const;
    std::string keyOf(const LessonText& text) const;
    std::string keyOf(const LessonRun& run, size_t seed) const;
    void recall(Workspace& workspace, const std::vector<Run>& runs);

    Run findOrAdd(Workspace& workspace, const LessonRun& run, size_t seed, const Progress& progress) const;

    Lesson lesson_;
    std::vector<Run> own_;
    std::map<std::string, Text> texts_;
    std::map<std::string, std::vector<std::string>> ids_;  ///< By run name and seed; "" for a missing run.
};

}  // namespace lexiscope

#pragma once

#include "core/base/progress.h"
#include "core/lessons/lesson.h"
#include "core/store/runs.h"

namespace lexiscope {

/// What a workspace has of a lesson's texts and runs. It reads no text and no model, so it is quick.
class Preparation {
public:
    Preparation(Workspace& workspace, Lesson lesson);
    /// `runs` are all of the workspace's.
    Preparation(Workspace& workspace, Lesson lesson, const std::vector<Run>& runs);

    /// Makes the texts and adds the runs that are lacking, unless the workspace has their equal. Each goes into the
    /// queue, or with `train`, is passed to that before the next is looked at.
    void complete(Workspace& workspace, const Progress& progress, const std::function<void(const Run&)>& train = {});

    const Lesson& lesson() const { return lesson_; }
    /// Every seed of one of the lesson's runs, or the run with that id. Empty while any is lacking.
    std::vector<Run> seedsOf(const std::string& name) const;
    /// All that it has, in the order of the lesson.
    const std::vector<Run>& runs() const { return own_; }

    /// The runs that it trains, as its words call them: the workspace may have an equal one under another name. Those
    /// that meet in a step have different colours.
    std::vector<Run> asTaught() const;

    bool uses(const std::string& id) const { return runWithId(id) != nullptr; }

    size_t wanted() const;
    size_t finished() const;
    bool isUnderWay() const;
    bool isReady() const;
    /// For a run that is yet to be added, this is what it took where the lesson was written.
    double secondsLeft() const;
    /// Why preparing cannot finish, or nothing.
    std::string problem() const;
    /// "ready", "about 2 min to prepare", "3 of 9 runs, 40 s left".
    std::string state() const;

    /// With sources and ids in place of the names of the lesson's texts and runs.
    Json resolved(const Json& value) const;
    ViewState viewOf(const LessonStep& step) const;

private:
    struct Text {
        std::string train;
        std::string valid;
    };

    const Run* runWithId(const std::string& id) const;
    /// Ids of runs that the lesson shows but does not train.
    std::vector<std::string> borrowed() const;
    std::string sourceOf(const std::string& source) const;
    std::string keyOf(const LessonText& text) const;
    std::string keyOf(const LessonRun& run, size_t seed) const;
    void recall(Workspace& workspace, const std::vector<Run>& runs);
    void makeText(Workspace& workspace, const LessonText& text, const Progress& progress);
    Run findOrAdd(Workspace& workspace, const LessonRun& run, size_t seed, Status status,
                  const Progress& progress) const;

    Lesson lesson_;
    std::vector<Run> own_;
    std::map<std::string, Text> texts_;
    std::map<std::string, std::vector<std::string>> ids_;  ///< For each seed; empty where there is no run.
};

}  // namespace lexiscope

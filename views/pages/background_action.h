#pragma once

#include "core/runs/plan.h"
#include "views/pages/session.h"
#include "views/widgets/controls.h"
#include "views/widgets/task.h"

namespace lexiscope {

/// Runs something that the user asked for, such as an import, and shows its progress or its failure in place.
class BackgroundAction : public QWidget {
public:
    /// Returns the runs that build on `base` and are queued after it.
    using Sequel = std::function<std::vector<RunRequest>(const Run& base)>;

    explicit BackgroundAction(Session& session);

    /// Runs `work(workspace, progress)` in the background, reloads the session, and then calls `done(result)`. Refuses
    /// to start while earlier work is running.
    template <typename Work, typename Done>
    void start(Work work, Done done) {
        if (task_.isBusy()) return say("Wait for this to finish, or cancel it.", "warning");
        say({});
        task_.start(
            [work = std::move(work), folder = session_.folder()](const Progress& progress) {
                Workspace workspace(folder);
                return work(workspace, progress);
            },
            [this, done = std::move(done)](auto result) { session_.reload(this, [done, result] { done(result); }); });
    }

    /// Checks the request and queues its run, or the runs of its sweep. `earlier` is an optional plan whose loaded text
    /// can be reused. `sequel` is applied to the first run, and the ids of its runs come last.
    void enqueue(RunRequest request, std::shared_ptr<const RunPlan> earlier,
                 std::function<void(const std::vector<std::string>& ids)> done, Sequel sequel = {});

    void say(const QString& text, const char* role = "caption");
    void warn(const Warnings& warnings) { say(qString(join(warnings, "\n")), "warning"); }

private:
    Session& session_;
    Task task_{nullptr};
    QLabel* message_ = makeLabel({}, "error", Wrap::Yes);
};

}  // namespace lexiscope

#include "views/pages/background_action.h"

#include "core/runs/sweep.h"
#include "views/widgets/busy_bar.h"

namespace lexiscope {

BackgroundAction::BackgroundAction(Session& session) : session_(session) {
    setLayout(makeColumn({new BusyBar(task_), message_}, -1));
    say({});
    connect(&task_, &Task::failed, this, [this](const QString& message) { say(message, "error"); });
    connect(&task_, &Task::busyChanged, this, [this](bool isBusy) { setVisible(isBusy || !message_->isHidden()); });
}

void BackgroundAction::say(const QString& text, const char* role) {
    showText(message_, text, role);
    setHidden(text.isEmpty() && !task_.isBusy());
}

void BackgroundAction::enqueue(RunRequest request, std::shared_ptr<const RunPlan> earlier,
                               std::function<void(const std::vector<std::string>&)> done, Sequel sequel) {
    start(
        [request = std::move(request), earlier = std::move(earlier), sequel = std::move(sequel)](
            Workspace& workspace, const Progress& progress) {
            std::vector<std::string> ids;
            for (const Run& run : addRuns(workspace, expandSweep(request), Status::Queued, progress, earlier.get()))
                ids.push_back(run.id);
            if (!sequel) return ids;
            for (const Run& run : addRuns(workspace, sequel(findRun(workspace, ids.front())), Status::Queued, progress))
                ids.push_back(run.id);
            return ids;
        },
        std::move(done));
}

}  // namespace lexiscope

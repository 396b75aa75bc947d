#pragma once

#include <QProcess>

#include "core/store/runs.h"

namespace lexiscope {

/// Starts queued runs one at a time, each in a child process, so that a crash in training spares the window.
class TrainerQueue : public QObject {
    Q_OBJECT

public:
    explicit TrainerQueue(Path workspace) : workspace_(std::move(workspace)) {}
    /// Leaves a running trainer to go on without the window.
    ~TrainerQueue() override;

    /// Starts the next run, unless paused or something is already training.
    void advance(const std::vector<Run>& runs);
    void setPaused(bool paused) { paused_ = paused; }

    /// Returns the id of the run that this window is training, or an empty string.
    std::string currentRun() const { return process_ ? runId_ : std::string(); }
    qint64 processId() const { return process_ ? process_->processId() : 0; }

Q_SIGNALS:
    /// `problem` is empty unless the trainer crashed or could not start. It includes the end of the trainer's standard
    /// error.
    void ended(const std::string& runId, const std::string& problem);

private:
    void onEnd();
    Path logFile() const { return workspace_ / "cache" / ("trainer-" + runId_ + ".log"); }

    Path workspace_;
    bool paused_ = true;
    std::string runId_;
    QProcess* process_ = nullptr;
};

}  // namespace lexiscope

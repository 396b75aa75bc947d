#pragma once

#include <QObject>
#include <QProcess>

#include "core/store/queue.h"

namespace lexiscope {

/// Starts the queue's runs when they are due, each in a child process, so that a crash in training spares the window.
class TrainerQueue : public QObject {
    Q_OBJECT

public:
    explicit TrainerQueue(Path workspace) : workspace_(std::move(workspace)) {}
    /// Leaves the running trainers to go on without the window.
    ~TrainerQueue() override;

    void advance(const Queue& queue);
    /// Nothing starts until this is called, as in a window that only takes a screenshot.
    void setEnabled(bool enabled) { enabled_ = enabled; }
    /// Returns the ids of the runs that this window is training.
    std::vector<std::string> currentRuns() const;
    /// Returns 0 unless this window is training the run.
    qint64 processId(const std::string& run) const {
        return processes_.contains(run) ? processes_.at(run)->processId() : 0;
    }

Q_SIGNALS:
    /// `problem` is empty unless the trainer crashed or could not start. It includes the end of the trainer's standard
    /// error.
    void ended(const std::string& runId, const std::string& problem);

private:
    void start(const std::string& id);
    void onEnd(const std::string& id);
    Path logFile(const std::string& id) const { return workspace_ / "cache" / ("trainer-" + id + ".log"); }

    Path workspace_;
    bool enabled_ = false;
    std::map<std::string, QProcess*> processes_;  ///< By the run's id.
};

}  // namespace lexiscope

#include "views/pages/trainer_queue.h"

#include <QCoreApplication>

#include "core/base/strings.h"
#include "core/runs/train.h"

namespace lexiscope {

TrainerQueue::~TrainerQueue() {
    // Deleting a QProcess kills its child, so it is let go instead.
    if (process_ != nullptr) process_->disconnect();
}

void TrainerQueue::advance(const std::vector<Run>& runs) {
    const Run* next = nextInQueue(runs);
    if (paused_ || process_ != nullptr || next == nullptr ||
        std::ranges::count(runs, Status::Running, &Run::status) > 0)
        return;
    runId_ = next->id;
    process_ = new QProcess;
    process_->setStandardOutputFile(QProcess::nullDevice());
    process_->setStandardErrorFile(QProcess::nullDevice());
    connect(process_, &QProcess::finished, this, &TrainerQueue::onEnd);
    connect(process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) onEnd();
    });
    process_->start(QCoreApplication::applicationDirPath() + "/lexiscope-cli",
                    {"resume", qString(runId_), "--if-queued", "--workspace", qString(workspace_.string())});
}

void TrainerQueue::onEnd() {
    QProcess* process = std::exchange(process_, nullptr);
    process->deleteLater();
    const bool orderly =
        process->error() == QProcess::UnknownError && (process->exitCode() == 0 || process->exitCode() == 130);
    Q_EMIT ended(runId_, orderly ? ""
                                 : fmt::format("The trainer, {}, could not start. Check the installation, then resume.",
                                               process->program().toStdString()));
}

}  // namespace lexiscope

#include "views/pages/trainer_queue.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>
#include <algorithm>

#include "core/base/strings.h"
#include "core/runs/train.h"

namespace lexiscope {

TrainerQueue::~TrainerQueue() {
    // Deleting a QProcess kills its child, so the object is deliberately leaked.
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
    // The trainer may outlive the window, so it writes to a file and not to a pipe.
    QDir().mkpath(qString(logFile().parent_path().string()));
    process_->setStandardErrorFile(QFile(logFile()).open(QIODevice::WriteOnly) ? qString(logFile().string())
                                                                               : QProcess::nullDevice());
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
    QFile log(logFile());
    QStringList lines = log.open(QIODevice::ReadOnly) && log.seek(std::max<qint64>(0, log.size() - 4096))
                            ? QString(log.readAll()).split('\n', Qt::SkipEmptyParts)
                            : QStringList();
    log.remove();
    lines.removeIf(
        [](const QString& line) { return line.contains(QRegularExpression(R"(^ *\d+% )")); });  // progress reports
    const std::string lastOutput =
        lines.isEmpty()
            ? ""
            : " Its last output was: " + lines.mid(std::max<qsizetype>(0, lines.size() - 3)).join(' ').toStdString();
    Q_EMIT ended(runId_, orderly ? ""
                         : process->error() == QProcess::FailedToStart
                             ? fmt::format("The trainer, {}, could not start. Check the installation, then resume.",
                                           process->program().toStdString())
                             : fmt::format("The trainer ended with {} {}.{}",
                                           process->exitStatus() == QProcess::CrashExit ? "signal" : "exit status",
                                           process->exitCode(), lastOutput));
}

}  // namespace lexiscope

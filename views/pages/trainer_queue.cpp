#include "views/pages/trainer_queue.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>
#include <algorithm>

#include "core/base/strings.h"
#include "core/platform/processes.h"
#include "core/runs/train.h"

namespace lexiscope {

TrainerQueue::~TrainerQueue() {
    // Deleting a QProcess kills its child, so the objects are deliberately leaked.
    for (const auto& [id, process] : processes_) process->disconnect();
}

std::vector<std::string> TrainerQueue::currentRuns() const {
    std::vector<std::string> ids;
    ids.reserve(processes_.size());
    for (const auto& [id, process] : processes_) ids.push_back(id);
    return ids;
}

void TrainerQueue::advance(const Queue& queue) {
    if (!enabled_) return;
    for (const std::string& id : queue.due(currentRuns())) start(id);
}

void TrainerQueue::start(const std::string& id) {
    QProcess* process = processes_[id] = new QProcess;
    process->setStandardOutputFile(QProcess::nullDevice());
    platform::runInBackground(*process);
    // The trainer may outlive the window, so it writes to a file and not to a pipe.
    QDir().mkpath(qString(logFile(id).parent_path().string()));
    process->setStandardErrorFile(QFile(logFile(id)).open(QIODevice::WriteOnly) ? qString(logFile(id).string())
                                                                                : QProcess::nullDevice());
    connect(process, &QProcess::finished, this, [this, id] { onEnd(id); });
    connect(process, &QProcess::errorOccurred, this, [this, id](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) onEnd(id);
    });
    process->start(QCoreApplication::applicationDirPath() + "/lexiscope-cli",
                   {"resume", qString(id), "--if-queued", "--workspace", qString(workspace_.string())});
}

void TrainerQueue::onEnd(const std::string& id) {
    QProcess* process = processes_.extract(id).mapped();
    process->deleteLater();
    const bool orderly =
        process->error() == QProcess::UnknownError && (process->exitCode() == 0 || process->exitCode() == 130);
    QFile log(logFile(id));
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
    const std::string ending = process->exitStatus() == QProcess::CrashExit
                                   ? platform::describeCrash(process->exitCode())
                                   : fmt::format("exit status {}", process->exitCode());
    Q_EMIT ended(id, orderly ? ""
                     : process->error() == QProcess::FailedToStart
                         ? fmt::format("The trainer, {}, could not start. Check the installation, then resume.",
                                       process->program().toStdString())
                         : fmt::format("The trainer ended with {}.{}", ending, lastOutput));
}

}  // namespace lexiscope

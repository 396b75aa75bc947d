#include "core/lessons/handouts.h"

#include <QCoreApplication>
#include <QProcess>
#include <QRegularExpression>

#include "core/base/strings.h"
#include "core/platform/processes.h"

namespace lexiscope {

Path handoutPath(const Lesson& lesson, const Path& folder, const std::string& extension) {
    const QString stem = qString(lesson.name)
                             .toLower()
                             .replace(QRegularExpression(R"([^\p{L}\p{N}]+)"), " ")
                             .left(60)
                             .trimmed()
                             .replace(' ', '-');
    return folder / ((stem.isEmpty() ? "lesson" : stem.toStdString()) + extension);
}

void requestHandouts(const Path& workspace, const Lesson& lesson, const Path& folder, const Progress& progress) {
    QProcess process;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("QT_QPA_PLATFORM", platform::headlessPlugin());
    process.setProcessEnvironment(environment);
    QStringList arguments{qString("--workspace=" + workspace.string()), qString("--lesson=" + lesson.reference),
                          qString("--handouts=" + folder.string())};
    if (!lesson.ownCorpusName.empty()) arguments << qString("--corpus=" + lesson.corpus);
    process.start(QCoreApplication::applicationDirPath() + "/lexiscope", arguments);
    if (!process.waitForStarted())
        throw Error("The hand-outs are drawn by {}, which could not start. Check the installation.",
                    process.program().toStdString());
    // The process prints a line for each step that it has drawn.
    for (double drawn = 0; !process.waitForFinished(100) && process.state() != QProcess::NotRunning;) {
        drawn += static_cast<double>(process.readAllStandardOutput().count('\n'));
        if (progress.stopRequested()) {
            process.kill();
            process.waitForFinished();
        }
        progress.step("Drawing the hand-outs", drawn / static_cast<double>(lesson.steps.size() + 1));
    }
    if (process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0) return;
    const QString said = QString::fromUtf8(process.readAllStandardError()).section("Error: ", -1).trimmed();
    throw Error("The hand-outs could not be made. {}",
                said.isEmpty() ? "The program that draws them ended early." : said.toStdString());
}

}  // namespace lexiscope

#include "tests/support/program.h"

#include <QCoreApplication>

namespace lexiscope::test {

Program::Program(const std::string& name, const Path& workspace, const Strings& arguments) {
    QStringList words{"--workspace", workspace.c_str()};
    for (const std::string& argument : arguments) words << qString(argument);
    process_.setStandardInputFile(QProcess::nullDevice());
    process_.start(QCoreApplication::applicationDirPath() + '/' + qString(name), words);
    process_.waitForStarted();
}

Output Program::wait() {
    process_.waitForFinished(120000);
    return {process_.exitStatus() == QProcess::NormalExit ? process_.exitCode() : -1,
            process_.readAllStandardOutput().toStdString(), process_.readAllStandardError().toStdString()};
}

}  // namespace lexiscope::test

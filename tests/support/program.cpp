#include "tests/support/program.h"

#include <QCoreApplication>

namespace lexiscope::test {

Program::Program(const std::string& name, const Path& workspace, const Strings& arguments,
                 const std::function<void()>& inChild, const std::map<QString, QString>& variables) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& [variable, value] : variables) environment.insert(variable, value);
    process_.setProcessEnvironment(environment);
    QStringList words{"--workspace", workspace.c_str()};
    for (const std::string& argument : arguments) words << qString(argument);
    process_.setStandardInputFile(QProcess::nullDevice());
    process_.setChildProcessModifier(inChild);
    process_.start(QCoreApplication::applicationDirPath() + '/' + qString(name), words);
    process_.waitForStarted();
}

Output Program::wait() {
    process_.waitForFinished(120000);
    return {process_.exitStatus() == QProcess::NormalExit ? process_.exitCode() : -1,
            process_.readAllStandardOutput().toStdString(), process_.readAllStandardError().toStdString()};
}

Json askProgram(const Path& workspace, Strings arguments) {
    arguments.insert(arguments.begin(), "--json");
    return Program("lexiscope-cli", workspace, arguments).wait().json();
}

Output runScript(const Path& folder, const std::string& script) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
    environment.insert("LEXISCOPE_WORKSPACE", (folder / "workspace").c_str());
    QProcess shell;
    shell.setProcessEnvironment(environment);
    shell.setWorkingDirectory(folder.c_str());
    shell.setStandardInputFile(QProcess::nullDevice());
    shell.start("sh", {"-ec", qString(script)});
    shell.waitForFinished(1200000);
    return {shell.exitCode(), shell.readAllStandardOutput().toStdString(), shell.readAllStandardError().toStdString()};
}

Path copyOfFixture(const std::string& name, const Scratch& scratch) {
    std::filesystem::copy(Path(SOURCE_FOLDER) / "tests/fixtures" / name, scratch / name,
                          std::filesystem::copy_options::recursive);
    return scratch / name;
}

}  // namespace lexiscope::test

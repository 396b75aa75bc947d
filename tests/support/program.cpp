#include "tests/support/program.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>

namespace lexiscope::test {
namespace {

Output runIn(const Path& folder, const QString& program, const QStringList& arguments) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PATH",
                       QCoreApplication::applicationDirPath() + QDir::listSeparator() + environment.value("PATH"));
    environment.insert("LEXISCOPE_WORKSPACE", qString((folder / "workspace").string()));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(qString(folder.string()));
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(program, arguments);
    process.waitForFinished(1200000);
    return {process.error() == QProcess::UnknownError ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

}  // namespace

Program::Program(const std::string& name, const Path& workspace, const Strings& arguments, const Preparation& prepare,
                 const std::map<QString, QString>& variables) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& [variable, value] : variables) environment.insert(variable, value);
    process_.setProcessEnvironment(environment);
    QStringList words{"--workspace", qString(workspace.string())};
    for (const std::string& argument : arguments) words << qString(argument);
    process_.setStandardInputFile(QProcess::nullDevice());
    makeInterruptible(process_);
    words.prepend(QCoreApplication::applicationDirPath() + '/' + qString(name));
    // An emulated process can start another only through the emulator.
    if (environment.contains("LEXISCOPE_TEST_EMULATOR")) words.prepend(environment.value("LEXISCOPE_TEST_EMULATOR"));
    if (prepare) prepare(process_);
    process_.start(words.front(), words.mid(1));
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
#if defined(Q_OS_WIN)
    static const QRegularExpression token(R"re((\n|\z)|(\s)|'([^']*)'|"([^"]*)"|\\?(.))re");
    Output all{};
    QStringList words;
    bool isInWord = false;
    for (const QRegularExpressionMatch& match : token.globalMatch(qString(script))) {
        const int kind = match.lastCapturedIndex();
        if (const bool wasInWord = std::exchange(isInWord, kind > 2); isInWord && !wasInWord) words.emplace_back();
        if (isInWord) words.back() += match.captured(kind);
        if (kind != 1 || words.isEmpty()) continue;
        const QString program = QCoreApplication::applicationDirPath() + '/' + words.takeFirst();
        const Output next = runIn(folder, program, std::exchange(words, {}));
        all = {next.status, all.out + next.out, all.err + next.err};
        if (all.status != 0) break;
    }
    return all;
#else
    return runIn(folder, "sh", {"-ec", qString(script)});
#endif
}

Path copyOfFixture(const std::string& name, const Scratch& scratch) {
    std::filesystem::copy(Path(SOURCE_FOLDER) / "tests/fixtures" / name, scratch / name,
                          std::filesystem::copy_options::recursive);
    return scratch / name;
}

}  // namespace lexiscope::test

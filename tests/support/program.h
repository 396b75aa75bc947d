#pragma once

#include <QProcess>
#include <map>

#include "tests/support/processes.h"
#include "tests/support/suite.h"

namespace lexiscope::test {

struct Output {
    int status;
    std::string out;
    std::string err;

    Json json() const { return Json::parse(out, nullptr, false); }
};

/// One of the built programs, started in a workspace.
class Program {
public:
    using Preparation = std::function<void(QProcess&)>;

    Program(const std::string& name, const Path& workspace, const Strings& arguments, const Preparation& prepare = {},
            const std::map<QString, QString>& variables = {});
    qint64 processId() const { return process_.processId(); }
    Output wait();

private:
    QProcess process_;
};

/// What lexiscope-cli prints with --json.
Json askProgram(const Path& workspace, Strings arguments);

/// Runs a script in a folder, with the built programs on its path and `folder/workspace` as its workspace. Windows has
/// no sh, so there a script may only list the built programs' commands, with their words quoted as for sh.
Output runScript(const Path& folder, const std::string& script);

/// A copy of one of the workspaces in tests/fixtures.
Path copyOfFixture(const std::string& name, const Scratch& scratch);

}  // namespace lexiscope::test

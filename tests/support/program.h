#pragma once

#include <QProcess>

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
    Program(const std::string& name, const Path& workspace, const Strings& arguments);
    qint64 processId() const { return process_.processId(); }
    Output wait();

private:
    QProcess process_;
};

}  // namespace lexiscope::test

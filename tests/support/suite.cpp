#include "tests/support/suite.h"

#include <QApplication>

#include <iostream>
#include <map>

#include "core/base/error.h"
#include "core/base/program.h"
#include "core/platform/processes.h"
#include "views/theme/theme.h"
#include "views/widgets/task.h"

namespace lexiscope::test {
namespace {

std::map<std::string, QObject* (*)()>& suites() {
    static std::map<std::string, QObject* (*)()> all;
    return all;
}

}  // namespace

bool registerSuite(const char* file, QObject* (*make)()) {
    return suites().emplace(Path(file).stem().string(), make).second;
}

QString whatIsMissing(const std::string& text, const Strings& parts) {
    const auto missing =
        std::ranges::find_if(parts, [&](const std::string& part) { return text.find(part) == std::string::npos; });
    return missing == parts.end() ? QString() : qString(fmt::format("no <{}> in: {}", *missing, text));
}

std::string refusalOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

Path Scratch::write(const std::string& name, std::string_view bytes) const {
    Path path = *this / name;
    std::filesystem::create_directories(path.parent_path());
    writeFile(path, bytes);
    return path;
}

std::string contentsOf(const Path& path) {
    InputFile file(path);
    std::string bytes;
    while (file.readSome(bytes)) {
    }
    return bytes;
}

}  // namespace lexiscope::test

int main(int argc, char** argv) try {
    using namespace lexiscope;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("SHELL", "sh");  // Copied commands are then quoted for runScript().
    // A suite must not starve the trainer of the suite beside it.
    platform::lowerPriority(platform::Priority::Training);
    const test::Scratch home;
    qputenv("LEXISCOPE_WORKSPACE", (home / "default").string().c_str());  // no test may reach the user's own workspace
    // A suite sees no starter models unless it asks for them, so that a workspace holds only what the test put there.
    qputenv("LEXISCOPE_STARTERS", (home / "no starters").string().c_str());
    const QApplication application(argc, argv);
    prepareProgram();
    applyTheme(false);
    if (argc < 2 || !test::suites().contains(argv[1])) {
        std::cerr << "Usage: lexiscope-tests SUITE [Qt Test options]. The suites are:\n";
        for (const auto& [name, make] : test::suites()) std::cerr << "  " << name << '\n';
        return 2;
    }
    const std::unique_ptr<QObject> suite(test::suites().at(argv[1])());
    const int failures = QTest::qExec(suite.get(), argc - 1, argv + 1);
    Task::waitForThreads();
    return failures;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

#include "core/store/check.h"

#include <QDir>

#include <map>
#include <set>

#include "core/base/strings.h"
#include "core/store/runs.h"

namespace lexiscope {
namespace {

/// Maps each file that the database refers to, to the names of the runs and corpora that use it.
std::map<std::string, std::vector<std::string>> usersOfFiles(Workspace& workspace) {
    std::map<std::string, std::vector<std::string>> users;
    for (const Json& row : workspace.database().query(
             "SELECT file, name FROM corpora UNION SELECT file, name FROM runs JOIN (SELECT run, weights AS file FROM "
             "snapshots UNION SELECT run, state FROM snapshots UNION SELECT run, weights FROM run_bases) ON run = id "
             "WHERE file != ''"))
        users[row.at("file")].push_back(inQuotes(row.at("name").get<std::string>()));
    return users;
}

std::vector<std::string> databaseProblems(Database& database) {
    std::vector<std::string> problems;
    for (const Json& row : database.query("PRAGMA integrity_check(5)")) {
        if (row.front() != "ok")
            problems.push_back(fmt::format("workspace.sqlite is damaged: {}.", row.front().get<std::string>()));
    }
    if (const size_t loose = database.query("PRAGMA foreign_key_check").size(); loose > 0)
        problems.push_back(
            fmt::format("workspace.sqlite has {} of runs or texts that are gone.", countOf(loose, "row")));
    return problems;
}

}  // namespace

WorkspaceCheck::WorkspaceCheck(Workspace& workspace, LeftOvers leftOversAre, const Progress& progress)
    : problems(databaseProblems(workspace.database())) {
    // A damaged database cannot say which files are wanted.
    if (!problems.empty()) return;
    runs = listRuns(workspace).size();
    checkFiles(workspace, progress);
    cleared = leftOversAre == LeftOvers::Clear && workspace.isWritable();
    // Files are published within a transaction, so none can arrive while this one lasts.
    cleared ? workspace.database().transaction([&] { findLeftOvers(workspace); }) : findLeftOvers(workspace);
}

void WorkspaceCheck::checkFiles(Workspace& workspace, const Progress& progress) {
    const auto users = usersOfFiles(workspace);
    for (const auto& [name, names] : users) {
        progress.step("Checking", static_cast<double>(files++) / static_cast<double>(users.size()));
        try {
            verifyStoredFile(workspace.file(name), {.stopRequested = progress.stopRequested});
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            // A trainer may have replaced the file in the meantime.
            if (usersOfFiles(workspace).contains(name))
                problems.push_back(fmt::format("{}: {}.", listSome(names), error.what()));
        }
    }
}

void WorkspaceCheck::findLeftOvers(Workspace& workspace) {
    const auto sweep = [&](const char* folder, const std::function<bool(const std::string&)>& isLeftOver) {
        for (const QFileInfo& file : QDir(workspace.folder() / folder).entryInfoList(QDir::Files)) {
            if (!isLeftOver(file.fileName().toStdString())) continue;
            const qint64 bytes = file.size();
            // Windows keeps a file that a process still has open, so it is not reported as cleared.
            if (cleared && !QFile::remove(file.filePath())) continue;
            leftOvers.push_back(fmt::format("{}/{}", folder, file.fileName().toStdString()));
            leftOverBytes += bytes;
        }
    };
    const auto users = usersOfFiles(workspace);
    sweep("files", [&](const std::string& name) { return isStoredFileName(name) && !users.contains(name); });
    std::set<std::string> ids;
    for (const Json& row : workspace.database().query("SELECT id FROM runs"))
        ids.insert(row.at("id").get<std::string>());
    sweep("locks", [&](const std::string& name) { return isId(name) && !ids.contains(name); });
    if (!workspace.isWritable()) return;
    if (FileLock writers(workspace.writersLock()); writers.take(FileLock::Mode::Exclusive))
        sweep("files/incoming", [](const std::string& name) { return isId(name.substr(0, name.find('.'))); });
}

std::string WorkspaceCheck::report() const {
    std::vector<std::string> lines = problems;
    lines.push_back(
        problems.empty()
            ? fmt::format("All is whole: {} and {}.", countOf(runs, "run"), countOf(files, "file"))
            : fmt::format("{}. A copy of the workspace, or a bundle with the same runs, mends what is lost.",
                          countOf(problems.size(), "problem")));
    if (!leftOvers.empty())
        lines.push_back(fmt::format("{} {} ({}).", cleared ? "Cleared" : "Found",
                                    countOf(leftOvers.size(), "left-over file"), formatBytes(leftOverBytes)));
    return join(lines, "\n");
}

Json WorkspaceCheck::json() const {
    return {{"whole", problems.empty()},
            {"runs", runs},
            {"files", files},
            {"problems", problems},
            {"left_overs", leftOvers},
            {"left_over_bytes", leftOverBytes},
            {"cleared", cleared}};
}

}  // namespace lexiscope

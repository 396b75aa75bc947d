#include "core/store/runs.h"

#include <algorithm>
#include <array>

#include "core/api/stored_settings.h"
#include "core/base/strings.h"
#include "core/store/queue.h"
#include "core/store/run_lock.h"
#include "core/store/starters.h"

namespace lexiscope {
namespace {

constexpr std::array<std::string_view, 6> statusNames{"queued",  "running",     "finished",
                                                      "stopped", "interrupted", "failed"};

/// Marks a run as interrupted if it is "running" but unlocked. A live trainer holds the lock throughout that status.
void recordDeadTrainers(Workspace& workspace) {
    Database& database = workspace.database();
    for (const Json& row : database.query("SELECT id FROM runs WHERE status = 'running'")) {
        const std::string id = row.at("id");
        if (RunLock::isHeld(workspace, id)) continue;
        database.transaction([&] {
            if (RunLock::isHeld(workspace, id)) return;
            database.query(
                "UPDATE runs SET status = 'interrupted', stop_requested = 0 WHERE id = ? AND status = 'running'", {id});
        });
    }
}

std::vector<Run> selectRuns(Workspace& workspace, const std::string& condition, const std::vector<Json>& values) {
    bool recorded = workspace.isWritable();
    try {
        if (recorded) recordDeadTrainers(workspace);
    } catch (const Error&) {
        recorded = false;  // A full disk must not prevent reading.
    }
    const auto rows = workspace.database().query(
        "SELECT *, (SELECT json_group_object(role, corpus) FROM run_corpora WHERE run = id) AS corpora, "
        "(SELECT json_group_object(role, parent) FROM run_parents WHERE run = id) AS parents, "
        "(SELECT json_group_object(role, json_array(run_bases.name, run_bases.model, json(run_bases.settings), "
        "weights)) FROM run_bases WHERE run = id) AS bases, "
        "coalesce((SELECT weights FROM snapshots WHERE run = id ORDER BY best DESC, step DESC LIMIT 1), '') AS weights "
        "FROM runs WHERE " +
            condition + " ORDER BY created DESC, rowid DESC",
        values);
    std::vector<Run> runs;
    for (const Json& row : rows) {
        runs.push_back({.id = row.at("id"),
                        .name = row.at("name"),
                        .note = row.at("note"),
                        .model = row.at("model"),
                        .status = statusNamed(row.at("status").get<std::string>()),
                        .message = row.at("message"),
                        .settings = migratedSettings(jsonColumn(row, "settings")),
                        .summary = RunSummary::from(jsonColumn(row, "summary")),
                        .warnings = jsonColumn(row, "warnings"),
                        .corpora = jsonColumn(row, "corpora"),
                        .parents = jsonColumn(row, "parents"),
                        .colour = row.at("colour"),
                        .version = row.at("version"),
                        .created = row.at("created"),
                        .weights = row.at("weights"),
                        .author = row.at("author")});
        if (runs.back().status == Status::Running && !recorded && !RunLock::isHeld(workspace, runs.back().id))
            runs.back().status = Status::Interrupted;
        const Json bases = jsonColumn(row, "bases");
        for (const auto& [role, base] : bases.items())
            runs.back().bases[role] = {base.at(0), base.at(1), migratedSettings(base.at(2)), base.at(3)};
    }
    return runs;
}

void refuseStarterName(std::string_view name) {
    if (trimmed(name).starts_with(starterPrefix))
        throw UsageError("Names that begin with “{}” are kept for the models that come with Lexiscope.", starterPrefix);
}

/// Copies a starter's file into the workspace, and returns its name there.
std::string adoptedFile(Workspace& workspace, const Path& file) {
    if (exists(workspace.file(file.filename().string()))) return file.filename().string();
    StagedFile copy(workspace, file.extension().string(), [&](const StagedFile::Writer& write) {
        InputFile input(file);
        for (std::string block; input.readSome(block); block.clear()) write(block);
    });
    return copy.publish();
}

}  // namespace

std::string statusName(Status status) {
    return std::string(statusNames.at(static_cast<size_t>(status)));
}

Status statusNamed(std::string_view name) {
    return std::min(static_cast<Status>(std::ranges::find(statusNames, name) - statusNames.begin()), Status::Failed);
}

Json RunSummary::json() const {
    return {{"vocabulary", vocabulary},
            {"dimension", dimension},
            {"parameters", parameters},
            {"seconds", seconds},
            {"tokens_per_second", tokensPerSecond},
            {"fraction", fraction},
            {"epoch", epoch},
            {"seconds_left", secondsLeft},
            {"chosen_step", chosenStep},
            {"planned_seconds", plannedSeconds}};
}

RunSummary RunSummary::from(const Json& stored) {
    return {stored.at("vocabulary"),
            stored.at("dimension"),
            stored.at("parameters"),
            stored.at("seconds"),
            stored.at("tokens_per_second"),
            stored.at("fraction"),
            stored.at("epoch"),
            stored.at("seconds_left"),
            stored.value("chosen_step", uint64_t{0}),
            stored.value("planned_seconds", 0.0)};
}

Run insertRun(Workspace& workspace, Run run, const std::string& fallbackName) {
    Database& database = workspace.database();
    if (run.author.empty()) refuseStarterName(run.name);
    if (run.id.empty()) run.id = newId();
    if (run.created.empty()) run.created = timestamp();
    database.transaction([&] {
        run.name = trimmed(run.name);
        for (int copy = 1; run.name.empty(); ++copy) {
            const std::string name = copy == 1 ? fallbackName : fmt::format("{} {}", fallbackName, copy);
            if (database.query("SELECT 1 FROM runs WHERE name = ?", {name}).empty()) run.name = name;
        }
        std::array<int, paletteSize> uses{};
        for (const Json& row : database.query("SELECT colour FROM runs"))
            ++uses.at(row.at("colour").get<size_t>() % paletteSize);
        for (const Starter& starter : listStarters()) ++uses.at(starter.run().colour);
        run.colour = static_cast<int>(std::ranges::min_element(uses) - uses.begin());

        database.query(
            "INSERT INTO runs (id, name, note, model, status, message, settings, summary, warnings, colour, version, "
            "created, author) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            {run.id, run.name, run.note, run.model, statusName(run.status), run.message, run.settings,
             run.summary.json(), run.warnings, run.colour, run.version, run.created, run.author});
        for (const auto& [role, corpus] : run.corpora)
            database.query("INSERT INTO run_corpora VALUES (?, ?, ?)", {run.id, role, corpus});
        for (const auto& [role, parent] : run.parents)
            database.query("INSERT INTO run_parents VALUES (?, ?, ?)", {run.id, role, parent});
        for (const auto& [role, base] : run.bases) pinBase(workspace, run.id, role, base);
    });
    return run;
}

std::vector<Run> listRuns(Workspace& workspace) {
    return selectRuns(workspace, "1", {});
}

Run findRun(Workspace& workspace, const std::string& reference) {
    if (reference.starts_with(starterPrefix)) return starterRecord(reference).run;
    return selectRuns(workspace, "id = ?", {workspace.findRow("runs", "run", reference).at("id")}).at(0);
}

void pinBase(Workspace& workspace, const std::string& id, const std::string& role, const PinnedBase& base) {
    workspace.database().transaction([&] {
        if (!base.weights.empty() && !exists(workspace.file(base.weights)))
            throw Error("The weights of {} are no longer in the workspace.", inQuotes(base.name));
        const std::string weights =
            Path(base.weights).is_absolute() ? adoptedFile(workspace, base.weights) : base.weights;
        workspace.database().query("INSERT INTO run_bases VALUES (?, ?, ?, ?, ?, ?)",
                                   {id, role, base.name, base.model, base.settings, weights});
    });
}

void setStatus(Workspace& workspace, const std::string& id, Status status, const std::string& message) {
    workspace.database().query("UPDATE runs SET status = ?, message = ?, stop_requested = 0 WHERE id = ?",
                               {statusName(status), message, id});
}

void setSummary(Workspace& workspace, const std::string& id, const RunSummary& summary) {
    workspace.database().query("UPDATE runs SET summary = ? WHERE id = ?", {summary.json(), id});
}

void addWarning(Workspace& workspace, const std::string& id, const std::string& warning) {
    Warnings warnings = findRun(workspace, id).warnings;
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    workspace.database().query("UPDATE runs SET warnings = ? WHERE id = ?", {warnings, id});
}

void renameRun(Workspace& workspace, const std::string& id, const std::string& name) {
    refuseToChangeStarter(id);
    refuseStarterName(name);
    workspace.database().query("UPDATE runs SET name = ? WHERE id = ?", {requireName(name), id});
}

void setNote(Workspace& workspace, const std::string& id, const std::string& note) {
    refuseToChangeStarter(id);
    workspace.database().query("UPDATE runs SET note = ? WHERE id = ?", {note, id});
}

void requestStop(Workspace& workspace, const std::string& id) {
    workspace.database().transaction([&] {
        const Run run = findRun(workspace, id);
        forgetPause(workspace, id);
        if (run.status == Status::Queued || run.status == Status::Interrupted)
            setStatus(workspace, id, Status::Stopped, run.message);
        if (run.status == Status::Running)
            workspace.database().query("UPDATE runs SET stop_requested = 1 WHERE id = ?", {id});
    });
}

bool stopRequested(Workspace& workspace, const std::string& id) {
    return !workspace.database().query("SELECT 1 FROM runs WHERE id = ? AND stop_requested", {id}).empty();
}

void requeueRun(Workspace& workspace, const std::string& id) {
    workspace.database().transaction([&] {
        const Run run = findRun(workspace, id);
        if (!run.canResume())
            throw Error("{} is {}, so there is nothing to resume.", inQuotes(run.name), statusName(run.status));
        forgetPause(workspace, id);
        setStatus(workspace, id, Status::Queued);
    });
}

std::vector<std::string> removeRunRows(Workspace& workspace, const std::string& id) {
    refuseToChangeStarter(id);
    Database& database = workspace.database();
    std::vector<std::string> files;
    database.transaction([&] {
        if (RunLock::isHeld(workspace, id))
            throw Error("{} is training. Stop it first.", inQuotes(findRun(workspace, id).name));
        for (const Json& row : database.query("SELECT weights, state FROM snapshots WHERE run = ? UNION SELECT "
                                              "weights, NULL FROM run_bases WHERE run = ?",
                                              {id, id})) {
            std::ranges::copy_if(row, std::back_inserter(files), &Json::is_string);
        }
        database.query("DELETE FROM runs WHERE id = ?", {id});
        std::error_code beingLookedAt;
        std::filesystem::remove(RunLock::pathFor(workspace, id), beingLookedAt);
    });
    return files;
}

void deleteRun(Workspace& workspace, const std::string& id) {
    Database& database = workspace.database();
    const auto succeeds = [&] {
        try {
            workspace.releaseFiles(removeRunRows(workspace, id));
            return true;
        } catch (const DiskFull&) {
            return false;
        }
    };
    if (succeeds()) return;
    // SQLite needs room for its journal, so the files that only this run uses are deleted first.
    database.transaction([&] {
        std::error_code inUse;
        for (const Json& row : database.query(
                 "SELECT weights FROM snapshots WHERE run = ? UNION SELECT state FROM snapshots WHERE run = ? "
                 "AND state != '' EXCEPT SELECT weights FROM snapshots WHERE run != ? "
                 "EXCEPT SELECT state FROM snapshots WHERE run != ? EXCEPT SELECT weights FROM run_bases",
                 {id, id, id, id}))
            std::filesystem::remove(workspace.file(Path(row.front().get<std::string>()).filename().string()), inUse);
    });
    if (succeeds()) return;
    // An in-memory journal needs no disk space, but is unsafe if the process is killed during the commit.
    database.query("PRAGMA journal_mode = MEMORY");
    workspace.releaseFiles(removeRunRows(workspace, id));
    database.query("PRAGMA journal_mode = DELETE");
}

}  // namespace lexiscope

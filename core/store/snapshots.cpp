#include "core/store/snapshots.h"

#include "core/formats/quantisation.h"
#include "core/store/starters.h"
#include "core/store/verification.h"

namespace lexiscope {
namespace {

constexpr const char* weightsExtension = ".safetensors";

auto writerOf(const Tensors& tensors) {
    return [&tensors](const StagedFile::Writer& write) { writeSafetensors(tensors, write); };
}

}  // namespace

Tensors readStoredTensors(const Path& file, const std::string& runName) {
    try {
        verifyWeights(file, runName);
        return dequantised(readSafetensors(file));
    } catch (const Error& error) {
        throw unusableWeights(runName, error.what());
    }
}

void insertSnapshot(Workspace& workspace, const std::string& runId, const StoredSnapshot& snapshot) {
    const Position& position = snapshot.position;
    workspace.database().query(
        "INSERT INTO snapshots (run, step, epoch, seconds, keep, best, weights, state, cursor) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        {runId, position.step, position.epoch, position.seconds, snapshot.keep, snapshot.best, snapshot.weights,
         snapshot.state.empty() ? Json() : Json(snapshot.state), toText(snapshot.cursor)});
}

StagedSnapshot::StagedSnapshot(Workspace& workspace, const Snapshot& snapshot)
    : workspace_(workspace), snapshot_(snapshot), weights_(workspace, weightsExtension, writerOf(snapshot.weights)) {
    if (!snapshot.state.empty()) state_.emplace(workspace, weightsExtension, writerOf(snapshot.state));
}

void StagedSnapshot::commit(const std::function<std::string()>& runId) {
    Database& database = workspace_.database();
    std::vector<std::string> superseded;
    database.transaction([&] {
        const std::string run = runId();
        const Position& position = snapshot_.position;
        for (const Json& row : database.query(
                 "SELECT weights, state FROM snapshots WHERE run = ? AND (state IS NOT NULL OR NOT keep)", {run}))
            std::ranges::copy_if(row, std::back_inserter(superseded), &Json::is_string);
        if (snapshot_.best) database.query("UPDATE snapshots SET best = 0 WHERE run = ?", {run});
        database.query("DELETE FROM snapshots WHERE run = ? AND (NOT (keep OR best) OR step >= ?)",
                       {run, position.step});
        database.query("UPDATE snapshots SET state = NULL WHERE run = ?", {run});
        insertSnapshot(workspace_, run,
                       {position, weights_.publish(), snapshot_.best, snapshot_.keep, state_ ? state_->publish() : "",
                        snapshot_.cursor});
    });
    workspace_.releaseFiles(superseded);
}

const StoredSnapshot& chosenSnapshot(const std::vector<StoredSnapshot>& snapshots) {
    const auto best = std::ranges::find_if(snapshots, &StoredSnapshot::best);
    return best != snapshots.end() ? *best : snapshots.back();
}

size_t snapshotAt(const std::vector<StoredSnapshot>& snapshots, std::optional<double> epoch) {
    if (!epoch) return &chosenSnapshot(snapshots) - snapshots.data();
    size_t index = 0;
    while (index + 1 < snapshots.size() && snapshots[index + 1].position.epoch <= *epoch) ++index;
    return index;
}

std::vector<StoredSnapshot> listSnapshots(Workspace& workspace, const std::string& runId) {
    if (runId.starts_with(starterPrefix)) return starterRecord(runId).snapshots;
    std::vector<StoredSnapshot> snapshots;
    for (const Json& row : workspace.database().query("SELECT * FROM snapshots WHERE run = ? ORDER BY step", {runId})) {
        snapshots.push_back({{row.at("step"), row.at("epoch"), row.at("seconds")},
                             row.at("weights"),
                             row.at("best") != 0,
                             row.at("keep") != 0,
                             valueOr<std::string>(row, "state", ""),
                             jsonColumn(row, "cursor")});
    }
    return snapshots;
}

std::optional<Snapshot> loadNewestSnapshot(Workspace& workspace, const std::string& runId) {
    const std::vector<StoredSnapshot> snapshots = listSnapshots(workspace, runId);
    if (snapshots.empty()) return std::nullopt;
    const StoredSnapshot& newest = snapshots.back();
    const std::string runName = findRun(workspace, runId).name;
    const auto read = [&](const std::string& file) { return readStoredTensors(workspace.file(file), runName); };
    return Snapshot{newest.position, read(newest.weights), newest.state.empty() ? Tensors() : read(newest.state),
                    newest.cursor, newest.keep};
}

}  // namespace lexiscope

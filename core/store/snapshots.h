#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/api/training.h"
#include "core/store/workspace.h"

namespace lexiscope {

struct StoredSnapshot {
    Position position;
    std::string weights;  ///< The name of its file.
    bool best = false;
    bool keep = true;
    std::string state;  ///< The name of its file, if it has one.
    Json cursor = Json::object();
};

/// A file of weights or state in a workspace. Throws, with the run's name and what to do, if it is missing or damaged.
Tensors readStoredTensors(const Path& file, const std::string& runName);

/// Adds one whose files are in the workspace.
void insertSnapshot(Workspace& workspace, const std::string& runId, const StoredSnapshot& snapshot);

/// A snapshot whose files are written but not yet part of the workspace.
class StagedSnapshot {
public:
    StagedSnapshot(Workspace& workspace, const Snapshot& snapshot);

    /// Adds it to the run that `runId` returns from within the same transaction. Only the newest snapshot keeps its
    /// training state.
    void commit(const std::function<std::string()>& runId);

private:
    Workspace& workspace_;
    const Snapshot& snapshot_;
    StagedFile weights_;
    std::optional<StagedFile> state_;
};

/// The snapshot with which a run answers: its best, or else its newest. There must be one.
const StoredSnapshot& chosenSnapshot(const std::vector<StoredSnapshot>& snapshots);

/// The place of the last one at or before an epoch, or with no epoch, of the chosen one.
size_t snapshotAt(const std::vector<StoredSnapshot>& snapshots, std::optional<double> epoch);

/// Oldest first.
std::vector<StoredSnapshot> listSnapshots(Workspace& workspace, const std::string& runId);

/// The newest snapshot with its training state, if the run has one.
std::optional<Snapshot> loadNewestSnapshot(Workspace& workspace, const std::string& runId);

}  // namespace lexiscope

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/api/training.h"
#include "core/store/workspace.h"

namespace lexiscope {

struct StoredSnapshot {
    Position position;
    std::string weights;  ///< The name of the weights file.
    bool best = false;
    bool keep = true;
    std::string state;  ///< The name of the file of training state, or empty.
    Json cursor = Json::object();
};

/// Verifies and reads a file of weights or training state. Throws, naming the run, if it is missing or damaged.
Tensors readStoredTensors(const Path& file, const std::string& runName);

/// Adds the row for a snapshot whose files are already in the workspace.
void insertSnapshot(Workspace& workspace, const std::string& runId, const StoredSnapshot& snapshot);

/// A snapshot whose files are written but not yet part of the workspace.
class StagedSnapshot {
public:
    StagedSnapshot(Workspace& workspace, const Snapshot& snapshot);

    /// Adds the snapshot to the run whose id `runId` returns; that function is called within the same transaction. Only
    /// the newest snapshot keeps its training state.
    void commit(const std::function<std::string()>& runId);

private:
    Workspace& workspace_;
    const Snapshot& snapshot_;
    StagedFile weights_;
    std::optional<StagedFile> state_;
};

/// Returns the default snapshot, which queries use: the best, or else the newest. The list must not be empty.
const StoredSnapshot& chosenSnapshot(const std::vector<StoredSnapshot>& snapshots);

/// Returns the index of the last snapshot at or before `epoch`, or of the default snapshot if no epoch is given.
size_t snapshotAt(const std::vector<StoredSnapshot>& snapshots, std::optional<double> epoch);

/// Returns the snapshots, oldest first.
std::vector<StoredSnapshot> listSnapshots(Workspace& workspace, const std::string& runId);

/// Returns the newest snapshot with its training state, if the run has one.
std::optional<Snapshot> loadNewestSnapshot(Workspace& workspace, const std::string& runId);

}  // namespace lexiscope

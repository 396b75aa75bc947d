#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/store/workspace.h"

namespace lexiscope {

/// How many runs a workspace can hold before two of them have one colour.
constexpr int paletteSize = 14;

/// The start of the id of every starter model (starters.h), of its companions and of its corpora.
constexpr std::string_view starterPrefix = "starter:";
/// The role in which a starter's baseline has the starter as its parent.
constexpr const char* baselineRole = "baseline for";

enum class Status { Queued, Running, Finished, Stopped, Interrupted, Failed };

std::string statusName(Status status);
/// Returns Failed if the name is unknown.
Status statusNamed(std::string_view name);

/// The size, progress and timing of a run, which are updated as it trains.
struct RunSummary {
    size_t vocabulary = 0;
    size_t dimension = 0;
    uint64_t parameters = 0;
    double seconds = 0;  ///< The total time from reading the text to saving, summed over resumptions.
    double tokensPerSecond = 0;
    double fraction = 0;
    double epoch = 0;
    double secondsLeft = 0;
    uint64_t chosenStep = 0;  ///< For a run imported without weights: the step of its default snapshot.

    double plannedSeconds = 0;  ///< The estimate that was made before it began, or 0 if there was none.

    Json json() const;
    static RunSummary from(const Json& stored);
    bool operator==(const RunSummary&) const = default;
};

/// Everything needed to load a base model, so that a run built on it still works after the base run is deleted.
struct PinnedBase {
    std::string name;
    std::string model;
    Json settings;
    std::string weights;  ///< Empty if the run came without weights.

    bool operator==(const PinnedBase&) const = default;
};

struct Run {
    std::string id;
    std::string name;
    std::string note;
    std::string model;
    Status status = Status::Queued;
    std::string message;  ///< The reason for failure, if the run failed.
    Json settings = Json::object();
    RunSummary summary;
    Warnings warnings;
    std::map<std::string, std::string> corpora;  ///< Corpus ids by role: "train", "valid" or "test".
    std::map<std::string, std::string> parents;  ///< The ids of the runs it was built on, by role.
    int colour = 0;                              ///< An index into the palette, the same on every page.
    std::string version = LEXISCOPE_VERSION;
    std::string created;
    std::string weights;  ///< The file of the default snapshot (the best, or else the newest); empty if none.
    std::map<std::string, PinnedBase> bases;  ///< By role. A base still in training is pinned when this run starts.
    std::string author;                       ///< The author of the bundle that the run came in; empty for a local run.
    // These two are not stored. Queue::describe() sets them.
    double secondsWaiting = 0;  ///< For a queued run, the estimated time until it starts.
    bool paused = false;

    bool isStarter() const { return id.starts_with(starterPrefix); }
    /// Whether it is a probe or a baseline that comes with a starter model. Lists of runs leave those out.
    bool isCompanion() const { return isStarter() && !parents.empty(); }
    /// Whether the workspace holds its training data, unlike that of an imported run or a starter.
    bool hasData() const { return !corpora.empty() && !isStarter(); }
    bool isActive() const { return status == Status::Queued || status == Status::Running; }
    bool canResume() const { return status != Status::Running && status != Status::Finished; }
    bool operator==(const Run&) const = default;
};

/// Adds the run with the least used colour. An empty id is generated; an empty name becomes a unique `fallbackName`.
Run insertRun(Workspace& workspace, Run run, const std::string& fallbackName);

/// Returns the workspace's own runs, newest first. A run whose trainer has died is reported as interrupted.
std::vector<Run> listRuns(Workspace& workspace);
Run findRun(Workspace& workspace, const std::string& reference);

/// Records the base model of a run in one role. A starter's weights are copied into the workspace, so that the run
/// outlives that release. Throws if the base's weights are missing.
void pinBase(Workspace& workspace, const std::string& id, const std::string& role, const PinnedBase& base);
void setStatus(Workspace& workspace, const std::string& id, Status status, const std::string& message = {});
void setSummary(Workspace& workspace, const std::string& id, const RunSummary& summary);
/// A warning that the run already has is not added again.
void addWarning(Workspace& workspace, const std::string& id, const std::string& warning);
void renameRun(Workspace& workspace, const std::string& id, const std::string& name);
void setNote(Workspace& workspace, const std::string& id, const std::string& note);

/// Takes a queued, paused or interrupted run off the queue, or asks a running one to save a snapshot and end.
void requestStop(Workspace& workspace, const std::string& id);
bool stopRequested(Workspace& workspace, const std::string& id);

/// Puts a stopped, interrupted or failed run back in the queue.
void requeueRun(Workspace& workspace, const std::string& id);

/// Deletes the run and the files that no other run uses. Throws if the run is training.
void deleteRun(Workspace& workspace, const std::string& id);
/// Deletes only the run's rows, and returns its files, for the caller to release after its own transaction.
std::vector<std::string> removeRunRows(Workspace& workspace, const std::string& id);

}  // namespace lexiscope

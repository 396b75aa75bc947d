#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/api/family.h"
#include "core/base/progress.h"
#include "core/base/table.h"
#include "core/store/runs.h"
#include "core/text/corpus.h"

namespace lexiscope {

/// A run as the user asks for it.
struct RunRequest {
    std::string model;
    std::string name;
    std::map<std::string, std::string>
        sources;  ///< Data by role: "train", and optionally "valid", "test", the targetRole() of each, and "base".
    std::string preset;
    Json settings = Json::object();              ///< Only the settings that the user gave; they override the preset.
    std::map<std::string, std::string> parents;  ///< Related runs by role, including the family's base models.
    std::vector<std::string> varied;             ///< For a sweep, each setting with its values, as in "order=2,3".
    std::optional<uint64_t> memoryLimit;         ///< The default is the machine's free memory.
    std::map<std::string, PinnedBase> bases;     ///< Each overrides the parent that has the same role.

    Json reading = Json::object();  ///< The settings of runningTextDeclaration() that the user gave.

    /// Overrides settings. A new tokeniser brings its own defaults for case, punctuation and sentences.
    void change(const Json& changes);
};

/// Returns the preset's settings, overridden by the user's. Throws if there is no such preset.
Json withPreset(const Family& family, const RunRequest& request);

/// Adds the family's small-data defaults for the settings that `given` lacks, and returns them as flags.
std::string adoptSmallDefaults(const Family& family, Json& given);

/// Returns a request for another run with the same data and settings. A starter model has no data to give.
RunRequest duplicateRequest(const Run& run);

/// A validated run that is ready to start: its text is read and its settings are resolved.
struct RunPlan {
    RunRequest request;
    const Family* family = nullptr;
    Settings settings;
    std::map<std::string, std::shared_ptr<const Corpus>> corpora;
    TrainingData tokenized;  ///< Each corpus in full, before any split.
    TrainingData data;       ///< The same corpora, with any held-out part moved to the validation set.
    Estimate estimate;
    Warnings warnings;
    double seconds = 0;  ///< The time spent on planning so far.
};

/// Validates a request and estimates its cost. If the run would not fit in memory or on disk, the error suggests a
/// setting that would. `earlier` is a plan whose corpora may be reused.
RunPlan planRun(const Path& workspace, const RunRequest& request, const Progress& progress = {},
                const RunPlan* earlier = nullptr);

/// Copies the corpora into the workspace, frees the plan's own copies, and adds the run.
Run addRun(Workspace& workspace, RunPlan& plan, Status status = Status::Queued);

/// Returns a sentence such as "About 12 s, 180 MB of memory and 140 MB of disk for 53,213 words."
std::string describeEstimate(const Estimate& estimate);

/// Tabulates the learning-rate schedule of each parameter group in fine-tuning, at every `every`-th point.
Table learningRateTable(const Estimate& estimate, size_t every);

}  // namespace lexiscope

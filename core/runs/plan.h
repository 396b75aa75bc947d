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
        sources;  ///< By role: "train", and perhaps "valid" and "test", their targetRole(), and "base".
    std::string preset;
    Json settings = Json::object();              ///< Only those the user gave; they override the preset's.
    std::map<std::string, std::string> parents;  ///< Runs by role, a family's base roles among them.
    std::vector<std::string> varied;             ///< For a sweep, each setting with its values, as in "order=2,3".
    std::optional<uint64_t> memoryLimit;         ///< If not given, what the machine has free.
    std::map<std::string, PinnedBase> bases;     ///< These stand in for the parents in their roles.

    Json reading = Json::object();  ///< Those of runningTextDeclaration() that the user gave.

    /// Overrides settings. A new tokeniser brings its own defaults for case, punctuation and sentences.
    void change(const Json& changes);
};

/// The settings that the user gave, over those of the preset. Throws if there is no such preset.
Json withPreset(const Family& family, const RunRequest& request);

/// Adds the family's defaults for little data where nothing is given, and returns them as flags.
std::string adoptSmallDefaults(const Family& family, Json& given);

/// A request for another run with the same data and settings.
RunRequest duplicateRequest(const Run& run);

/// A run that has been checked and can start: its text is read and its settings are resolved.
struct RunPlan {
    RunRequest request;
    const Family* family = nullptr;
    Settings settings;
    std::map<std::string, std::shared_ptr<const Corpus>> corpora;
    TrainingData tokenized;  ///< Each corpus whole.
    TrainingData data;       ///< The same, with any hold-out moved to validation.
    Estimate estimate;
    Warnings warnings;
    double seconds = 0;  ///< Spent on it so far.
};

/// Throws if the run cannot work; if it cannot fit in memory or on disk, the message gives a setting that would.
/// `earlier` is a plan whose text may be used again.
RunPlan planRun(const Path& workspace, const RunRequest& request, const Progress& progress = {},
                const RunPlan* earlier = nullptr);

/// Copies the text into the workspace, lets go of the plan's own copy, and adds the run.
Run addRun(Workspace& workspace, RunPlan& plan, Status status = Status::Queued);

/// "About 12 s, 180 MB of memory and 140 MB of disk for 53,213 words."
std::string describeEstimate(const Estimate& estimate);

/// The rate of each part of a tuned network, at every so many of its points.
Table rateTable(const Estimate& estimate, size_t every);

}  // namespace lexiscope

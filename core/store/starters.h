#pragma once

#include <array>
#include <set>

#include "core/store/corpora.h"
#include "core/store/run_record.h"

namespace lexiscope {

// The starter models come with the program, and are read in place: every workspace has them, and none can change them.
// findRun() and the store's other readers answer for a starter's id as for a run of the workspace.

/// The names that can follow "starter:", in the order in which they are listed.
constexpr std::array<std::string_view, 4> starterNames{"vectors", "gpt", "bert", "elmo"};

constexpr const char* starterVectors = "starter:vectors";

/// One starter model. Its folder holds NAME.json and the files of weights.
struct Starter {
    /// Makes the file names absolute. Throws if the folder has no such starter, or if its description is damaged.
    static Starter read(const Path& folder, std::string_view name);
    Json json() const;
    /// Returns the absolute paths of its files of weights.
    std::set<Path> files() const;
    uint64_t bytes() const;

    const Run& run() const { return records.front().run; }

    Path description;
    std::vector<RunRecord> records;     ///< The model, and then its companions: probes or baselines.
    std::vector<StoredCorpus> corpora;  ///< What they were trained on. The texts themselves are not included.
};

/// Returns $LEXISCOPE_STARTERS, or else the folder that is installed with the program.
Path starterFolder();
/// Returns the starters in that folder.
const std::vector<Starter>& listStarters();
/// Returns the workspace's runs as listRuns() does, then the starter models, and then their companions.
std::vector<Run> listRunsAndStarters(Workspace& workspace);
/// Returns the record of a starter model or of a companion. Throws, listing the starters, if there is none.
const RunRecord& starterRecord(std::string_view id);
const StoredCorpus& starterCorpus(std::string_view id);
/// Throws if the id is a starter's.
void refuseToChangeStarter(std::string_view id);

}  // namespace lexiscope

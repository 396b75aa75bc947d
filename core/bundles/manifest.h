// What a bundle says of itself. docs/teaching.md describes the format.
#pragma once

#include "core/store/corpora.h"
#include "core/store/metrics.h"
#include "core/store/runs.h"
#include "core/store/snapshots.h"
#include "core/store/views.h"

namespace lexiscope {

struct Manifest {
    static constexpr const char* memberName = "manifest.json";
    static constexpr std::string_view filePrefix = "files/";

    struct Record {
        Run run;
        std::vector<StoredSnapshot> snapshots;
        Curves curves;
        Json results;
    };

    /// Throws at anything that a workspace could not hold, and at a newer version.
    static Manifest from(const Json& value);
    Json json() const;

    /// The name in the bundle of a corpus's text, which is not compressed twice.
    static std::string fileOf(const StoredCorpus& corpus) { return corpus.hash + ".txt"; }

    std::string author;
    std::vector<StoredCorpus> corpora;
    std::vector<Record> runs;
    std::vector<SavedView> views;
    std::vector<Json> lessons;
    std::map<std::string, uint64_t> files;  ///< The size of each. Its name is the hash of its content.
};

}  // namespace lexiscope

// The index of a bundle, stored as manifest.json. docs/teaching.md describes the format.
#pragma once

#include "core/store/corpora.h"
#include "core/store/run_record.h"
#include "core/store/views.h"

namespace lexiscope {

struct Manifest {
    static constexpr const char* memberName = "manifest.json";
    static constexpr std::string_view filePrefix = "files/";

    /// Parses and validates a manifest. Throws if it is malformed or has a newer format.
    static Manifest from(const Json& value);
    Json json() const;

    /// Returns the name of a corpus's file in the bundle. The text is plain, because the zip compresses it.
    static std::string fileOf(const StoredCorpus& corpus) { return corpus.hash + ".txt"; }

    std::string author;
    std::vector<StoredCorpus> corpora;
    std::vector<RunRecord> runs;
    std::vector<SavedView> views;
    std::vector<Json> lessons;
    std::map<std::string, uint64_t> files;  ///< Each file's size, by name. A name is the hash of the content.
    std::string answers;                    ///< The author's written answers, if any.
};

}  // namespace lexiscope

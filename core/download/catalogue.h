#pragma once

#include <string>
#include <vector>

#include "core/base/json.h"
#include "core/base/table.h"
#include "core/download/fetch.h"

namespace lexiscope {

/// A public data set that the program can download.
struct Download {
    enum class Kind { Corpus, EvaluationSet, MinimalPairs, Vectors };
    struct Part {
        std::string name;  ///< The name of the corpus, file or run that this part becomes.
        RemoteFile remote;
        std::string member;  ///< The member to extract, if the remote file is an archive.
    };

    std::string name;
    std::string title;
    std::string credit;
    std::string licence;
    Kind kind;
    std::vector<Part> parts;
    Json textDefaults = Json::object();
    std::string encoding = "utf-8";
    uint64_t vectorBytes = 0;  ///< The size of word vectors once they are read.

    uint64_t bytes() const;
    /// The memory that an import of the vectors insists on, since their matrix may be copied as it grows.
    uint64_t memory() const { return 2 * vectorBytes; }
};

const std::vector<Download>& downloadCatalogue();
/// Throws UsageError if no download has this name.
const Download& downloadNamed(const std::string& name);
Table downloadTable();

}  // namespace lexiscope

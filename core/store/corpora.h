#pragma once

#include <string>
#include <vector>

#include "core/store/workspace.h"
#include "core/text/corpus.h"

namespace lexiscope {

/// A corpus that has been copied into the workspace, so that runs outlive the user's file.
struct StoredCorpus {
    std::string id;
    std::string name;
    std::string source;
    std::string hash;  ///< Of its text.
    std::string file;
    uint64_t bytes = 0;
    Json textDefaults;

    bool operator==(const StoredCorpus&) const = default;
};

/// Copies the corpus in, unless the same text is already there under that name.
StoredCorpus storeCorpus(Workspace& workspace, const Corpus& corpus);

/// Adds one whose file is in the workspace, under a new id, unless the same text is already there under that name.
StoredCorpus insertCorpus(Workspace& workspace, const StoredCorpus& corpus);

/// Newest first.
std::vector<StoredCorpus> listCorpora(Workspace& workspace);
StoredCorpus findCorpus(Workspace& workspace, const std::string& reference);
Corpus loadCorpus(Workspace& workspace, const StoredCorpus& stored, const Progress& progress = {});

/// Refuses, naming them, while runs use it.
void deleteCorpus(Workspace& workspace, const StoredCorpus& stored);

}  // namespace lexiscope

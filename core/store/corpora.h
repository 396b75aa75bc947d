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
    std::string hash;  ///< The contentHash() of the text.
    std::string file;
    uint64_t bytes = 0;
    Json textDefaults;

    bool isTyped() const { return source == pastedSource; }
    bool operator==(const StoredCorpus&) const = default;
};

/// Copies the corpus into the workspace, unless the same text is already stored under that name.
StoredCorpus storeCorpus(Workspace& workspace, const Corpus& corpus);

/// Stores typed lines under a name. `edited` is the id of the typed corpus that they are a new version of, if any,
/// which is deleted unless a run uses it. Any other corpus of that name is kept, and is renamed.
StoredCorpus storeTypedCorpus(Workspace& workspace, const std::string& name, std::string_view lines,
                              const std::string& edited = {});
/// Adds the row for a corpus whose file is already in the workspace, or returns an identical stored corpus.
StoredCorpus insertCorpus(Workspace& workspace, StoredCorpus corpus);

/// Returns the corpora, newest first.
std::vector<StoredCorpus> listCorpora(Workspace& workspace);
StoredCorpus findCorpus(Workspace& workspace, const std::string& reference);
Corpus loadCorpus(Workspace& workspace, const StoredCorpus& stored, const Progress& progress = {});

/// Throws, naming the runs, if any run uses the corpus.
void deleteCorpus(Workspace& workspace, const StoredCorpus& stored);

}  // namespace lexiscope

#pragma once

#include "core/eval/neighbours.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// A run's word vectors at the epoch that a query asks for.
struct WordSpace {
    WordSpace(QueryContext& context, const Run& run);

    SnapshotChoice snapshots;
    std::shared_ptr<const WordVectors> vectors;
    std::string description;  ///< The size of the vectors, or their epoch if they are not a finished run's final ones.
};

/// Returns the typed query, or if nothing is typed, a worked example that these vectors can answer.
std::string queryOrExample(const WordVectors& vectors, const std::string& typed);

/// Declares --method and --keep-query-words.
Declaration methodOptions();
SearchOptions chosenSearch(const Settings& options, size_t count);
Setting restrictionOption();
size_t chosenRestriction(const Settings& options);

/// Declares --list-file and --encoding.
Declaration listFileOptions();
/// Returns the typed words, and then those of --list-file. One typed item may hold several words.
Words chosenWords(const QueryContext& context, const Words& typed);

}  // namespace lexiscope

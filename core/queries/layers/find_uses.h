#pragma once

#include "core/queries/layers/word_uses.h"
#include "core/runs/model_cache.h"

namespace lexiscope {

struct UsesRequest {
    static constexpr const char* usualLabels = "builtin:supersense";

    std::string word;
    Words sentences;                   ///< Typed ones.
    std::string labels = usualLabels;  ///< A task that labels words, or nothing.
    size_t limit = 60;                 ///< Of the uses from the task, and again of those from the corpus.
};

/// Typed uses first, then labelled ones, then those in the run's own text; for an import, in builtin:sentences.
/// Throws if there are none, or if a typed sentence lacks the word.
WordUses findWordUses(ModelCache& cache, const Run& run, const UsesRequest& request, const Progress& progress = {});

}  // namespace lexiscope

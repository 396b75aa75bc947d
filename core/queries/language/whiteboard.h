#pragma once

#include "core/queries/language/ngram_table.h"
#include "core/queries/words/counts.h"

namespace lexiscope {

/// The n-gram or co-occurrence tables of a few typed lines. They are counted afresh each time, and no run is stored.
struct Whiteboard {
    static constexpr size_t mostBytes = 100'000;

    static Signature signature();
    explicit Whiteboard(QueryContext& context);
    Report report(QueryContext& context) const;

    /// Returns the settings with which `train` makes the same model, given the query's options.
    static Json trainingSettings(const Settings& options);

    // One of these is set.
    std::optional<NgramTable> ngrams;
    std::optional<CountExcerpt> cooccurrences;
};

}  // namespace lexiscope

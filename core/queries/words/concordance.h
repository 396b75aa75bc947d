#pragma once

#include "core/queries/common/query.h"

namespace lexiscope {

/// The lines of each run's training text in which a word occurs.
struct WordLines {
    static Signature signature();
    explicit WordLines(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Source {
        std::string corpus;
        std::optional<WordId> rank;  ///< The word's frequency rank, from 0.
        Concordance lines;
    };

    std::vector<Source> sources;  ///< One for each run; empty for a run that has no training text.
};

}  // namespace lexiscope

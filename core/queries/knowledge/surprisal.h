#pragma once

#include "core/queries/common/query.h"
#include "core/queries/knowledge/reading_time_fit.h"

namespace lexiscope {

/// The surprisal of each word of a text, and its fit to people's reading times.
struct Surprisal {
    static Signature signature();
    explicit Surprisal(QueryContext& context);
    Report report(QueryContext& context) const;

    /// Returns a row for each word. A surprisal that is missing is an empty cell.
    Table table() const;
    Warnings warnings() const;

    std::vector<std::vector<WordSurprisal>> texts;
    std::vector<TimedText> timed;  ///< With --reading-times, one for each text.
    std::optional<ReadingTimeFit> fit;
};

}  // namespace lexiscope

#pragma once

#include "core/base/table.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// Each run's perplexity on the start of one text, when every prediction sees exactly the last 1, 2, 4… tokens.
struct ContextReport {
    static Signature signature();
    explicit ContextReport(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Point {
        size_t context;
        double perplexity;
    };
    struct Row {
        Run run;
        uint64_t fingerprint;  ///< Identifies the vocabulary. Perplexities are comparable only if it is equal.
        std::string symbols;
        std::vector<Point> points;

        /// Returns the shortest context length whose perplexity is within 2% of the lowest.
        size_t enough() const;
    };

    std::string text;  ///< As in "the first 2,000 words of Prose".
    std::vector<Row> rows;

    Table table() const;
};

}  // namespace lexiscope

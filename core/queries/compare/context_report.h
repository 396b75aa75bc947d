#pragma once

#include "core/base/table.h"
#include "core/runs/model_cache.h"

namespace lexiscope {

/// Each run's perplexity on the start of one text, when every prediction sees exactly the last 1, 2, 4… tokens.
struct ContextReport {
    struct Request {
        std::string source;  ///< If empty, the end of the first held-out text that a run has.
        std::string encoding = "utf-8";
        size_t words = 0;  ///< If 0, as many as the largest model can score in some seconds.
        size_t longest = 64;
    };

    ContextReport(ModelCache& cache, const std::vector<Run>& runs, const Request& request,
                  const Progress& progress = {});

    struct Point {
        size_t context;
        double perplexity;
    };
    struct Row {
        Run run;
        uint64_t fingerprint;  ///< Only runs that share it may share an axis.
        std::string symbols;
        std::vector<Point> points;

        /// The shortest context whose perplexity is within 2% of the least.
        size_t enough() const;
    };

    std::string text;  ///< As in "the first 2,000 words of Prose".
    std::vector<Row> rows;

    Table table() const;
    Json json() const;
};

}  // namespace lexiscope

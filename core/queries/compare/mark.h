#pragma once

#include "core/base/settings.h"
#include "core/base/table.h"
#include "core/queries/common/query.h"
#include "core/runs/model_cache.h"

namespace lexiscope {

/// Returns the runs that were imported from bundles, sorted by author.
std::vector<Run> handedIn(std::vector<Run> runs);

/// Many people's runs, scored on one file. A run that cannot be scored gets a note, and the others proceed.
struct Marks {
    static Signature signature();
    explicit Marks(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Row {
        Run run;
        std::string measure;
        std::optional<double> score;
        std::optional<double> unknown;  ///< The out-of-vocabulary rate of the tokens or questions.
        size_t group = 0;               ///< From 1. Only the scores of one group can be compared.
        std::vector<std::string> notes;
    };

    /// Unless `given` has "as", the file is read as the kind of test that suits most of the runs.
    Marks(ModelCache& cache, const std::vector<Run>& runs, const std::string& source, const Json& given,
          const Progress& progress = {});

    std::string kind;  ///< "text", "task" or "words".
    std::vector<Row> rows;
    size_t groups = 0;

    /// Explains why some scores are not comparable, or returns an empty string.
    std::string caveat() const;
    Table table() const;
    Json json() const;
};

}  // namespace lexiscope

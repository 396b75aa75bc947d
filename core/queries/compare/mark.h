#pragma once

#include "core/base/settings.h"
#include "core/base/table.h"
#include "core/queries/common/query.h"
#include "core/runs/model_cache.h"

namespace lexiscope {

/// --as, and how the file is read.
Declaration markDeclaration();

/// The runs that came in bundles, by author.
std::vector<Run> handedIn(std::vector<Run> runs);

/// Many people's runs, scored on one file. A run that cannot be scored gets the cause, and holds up no other.
struct Marks {
    static Signature signature();
    explicit Marks(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Row {
        Run run;
        std::string measure;
        std::optional<double> score;
        std::optional<double> unknown;  ///< The share of tokens or questions that its vocabulary lacks.
        size_t group = 0;               ///< From 1. Only the scores of one group can be compared.
        std::vector<std::string> notes;
    };

    /// Unless `given` says how, the file is read as most of the runs need it.
    Marks(ModelCache& cache, const std::vector<Run>& runs, const std::string& source, const Json& given,
          const Progress& progress = {});

    std::string kind;  ///< "text", "task" or "words".
    std::vector<Row> rows;
    size_t groups = 0;

    /// Why some scores cannot be compared, or nothing.
    std::string caveat() const;
    Table table() const;
    Json json() const;
};

}  // namespace lexiscope

// The figures that a claim can be about. Each is read off a query's answer or a run's record, so a lesson file brings
// no code of its own and gets the numbers that the cards and commands give.
#pragma once

#include "core/base/settings.h"
#include "core/queries/common/query.h"
#include "core/runs/model_cache.h"

namespace lexiscope {

struct Measure {
    struct Subject {
        ModelCache& cache;
        Workspace& workspace;
        const Run& run;
        Settings options;
        const Progress& progress;

        /// Asks a query about the run.
        template <typename Query>
        Answer<Query> ask(Words arguments = {}, Json given = Json::object()) const {
            Request request{{run}, std::move(arguments), std::move(given)};
            return answer<Query>(cache, request, progress);
        }
    };

    /// Throws if an option is unknown or invalid, or if `withRun` differs from `needsRun`.
    void check(const Json& given, bool withRun) const;

    std::string name;
    Declaration options;
    double (*take)(const Subject&);
    bool needsRun = true;
    bool isKept = true;  ///< Whether the figure may be cached, which is false if its inputs can change.
};

/// Declares an option of a measure. The option has the type of its default.
inline Setting measureOption(std::string name, Json initial) {
    return {.name = std::move(name), .initial = std::move(initial), .max = 1e6};
}

/// Returns the measures of what a model's parts do and of what it knows.
std::vector<Measure> insideMeasures();

/// Throws for an unknown name, with a list of the known names.
const Measure& measureNamed(const std::string& name);

}  // namespace lexiscope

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

    /// Throws if the options are not its own, or if it is given no run and needs one.
    void check(const Json& given, bool withRun) const;

    std::string name;
    Declaration options;
    double (*take)(const Subject&);
    bool needsRun = true;
    bool isKept = true;  ///< Not if what it reads can change.
};

const std::vector<Measure>& allMeasures();
/// Throws, naming those there are, for an unknown name.
const Measure& measureNamed(const std::string& name);

/// One of a measure's options, of the type of its default.
Setting measureOption(std::string name, Json initial);

std::vector<Measure> languageMeasures();
std::vector<Measure> wordMeasures();
std::vector<Measure> networkMeasures();

}  // namespace lexiscope

#pragma once

#include "core/queries/common/query.h"
#include "core/text/builtin.h"

namespace lexiscope {

/// The collection that is searched if none is given.
const Builtin& everydaySentences();

/// The sentences of a collection that are nearest to a query, by each run and by TF-IDF.
struct NearestSentences {
    static constexpr const char* example = "My doctor said that I should stay in bed.";

    struct Hit {
        std::string sentence;
        double cosine;
    };
    struct Ranking {
        std::string name;
        std::string method;
        int colour;
        std::vector<Hit> hits;
        size_t tokens;        ///< Of the query.
        size_t unknown;       ///< Of those tokens.
        std::string problem;  ///< Why there are no hits.
    };

    static Signature signature();
    explicit NearestSentences(QueryContext& context);
    Report report(QueryContext& context) const;
    Table table() const;

    std::string query;
    size_t searched = 0;            ///< The number of different sentences.
    std::vector<Ranking> rankings;  ///< One for each run, and then that of TF-IDF.
    Warnings warnings;
};

}  // namespace lexiscope

#pragma once

#include "core/base/table.h"
#include "core/queries/common/query.h"
#include "core/runs/plan.h"
#include "core/store/corpora.h"

namespace lexiscope {

/// "copy" or "reverse" for a language model of that built-in corpus, and otherwise nothing.
std::string sequenceTaskOf(const Run& run, const std::vector<StoredCorpus>& corpora);

/// A small GPT for each kind of positions.
RunRequest positionsRequest(const std::string& task);

/// How often each run writes the whole answer of its task, at lengths that it was trained on and beyond.
struct LengthReport {
    static Signature signature();
    explicit LengthReport(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Row {
        Run run;
        std::string task;
        std::vector<double> right;  ///< From length 1.
    };
    std::vector<Row> rows;

    Table table() const;
    Table points() const;
    Json json() const;
};

}  // namespace lexiscope

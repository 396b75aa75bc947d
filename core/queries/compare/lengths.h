#pragma once

#include "core/base/table.h"
#include "core/queries/common/query.h"
#include "core/runs/plan.h"
#include "core/store/corpora.h"

namespace lexiscope {

/// Returns "copy" or "reverse" for a language model trained on that built-in corpus, or else an empty string.
std::string sequenceTaskOf(const Run& run, const std::vector<StoredCorpus>& corpora);

/// Returns a sweep that trains a small GPT with each kind of positional encoding.
RunRequest positionsRequest(const std::string& task);

/// Length generalisation: each run's exact-match accuracy at the sequence lengths of training and beyond.
struct LengthReport {
    static Signature signature();
    explicit LengthReport(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Row {
        Run run;
        std::string task;
        std::vector<double> right;  ///< The accuracy at each length, from 1.
    };
    std::vector<Row> rows;

    Table table() const;
    Table points() const;
};

}  // namespace lexiscope

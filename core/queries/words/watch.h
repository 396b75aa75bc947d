#pragma once

#include "core/base/table.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// The nearest neighbours of some words at each snapshot of a run.
struct WordWatch {
    static Signature signature();
    explicit WordWatch(QueryContext& context);
    Report report(QueryContext& context) const;

    Table table{{"Epoch"}};  ///< A row for each snapshot, newest first, and a column for each word.
};

}  // namespace lexiscope

#pragma once

#include "core/queries/common/query.h"

namespace lexiscope {

/// The documents whose TF-IDF vectors are nearest to that of a text.
struct DocumentRanking {
    static Signature signature();
    explicit DocumentRanking(QueryContext& context);
    Report report(QueryContext& context) const;

    Table documents;
};

}  // namespace lexiscope

#pragma once

#include "core/queries/common/query.h"
#include "core/queries/words/word_group.h"

namespace lexiscope {

/// The cosines between some words, and the odd one out.
struct Similarity {
    static Signature signature();
    explicit Similarity(QueryContext& context);
    Report report(QueryContext& context) const;

    WordGroup group;
    CosineMatrix found;
};

}  // namespace lexiscope

#pragma once

#include "core/math/matrix.h"
#include "core/queries/common/query.h"
#include "core/text/task.h"

namespace lexiscope {

/// The contextual embeddings of a text at every layer.
struct Embedding {
    static Signature signature();
    explicit Embedding(QueryContext& context);
    Report report(QueryContext& context) const;

    Words names;                 ///< The tokens, or with --words, the words.
    std::vector<Matrix> layers;  ///< Each is (names, width).
    Vector sentence;
    Warnings warnings;
};

}  // namespace lexiscope

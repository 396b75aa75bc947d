#pragma once

#include "core/math/matrix.h"
#include "core/queries/common/query.h"

namespace lexiscope {

struct WordVector {
    static Signature signature();
    explicit WordVector(QueryContext& context);
    Report report(QueryContext& context) const;

    std::string word;
    bool unseen;  ///< Whether the vector was made from the word's spelling.
    Vector vector;
};

}  // namespace lexiscope

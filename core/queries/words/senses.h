#pragma once

#include "core/api/word_insides.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// The neighbours of each sense of a word.
struct WordSenses {
    static Signature signature();
    explicit WordSenses(QueryContext& context);
    Report report(QueryContext& context) const;

    std::shared_ptr<const WordVectors> vectors;
    std::string word;
    std::vector<Senses::Sense> senses;
};

}  // namespace lexiscope

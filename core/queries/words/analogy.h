#pragma once

#include "core/eval/neighbours.h"
#include "core/queries/common/query.h"
#include "core/queries/words/word_space.h"

namespace lexiscope {

/// The words nearest to a sum of word vectors.
struct Analogy {
    static Signature signature();
    explicit Analogy(QueryContext& context);
    Report report(QueryContext& context) const;

    WordSpace space;
    std::string text;
    WordQuery query;
    SearchOptions options;
    Answers answers;

protected:
    Analogy(QueryContext& context, const SearchOptions& chosen) : space(context, context.run()), options(chosen) {}
};

/// The words nearest to one word, which is taken as it is typed and never read as a sum.
struct Neighbors : Analogy {
    static Signature signature();
    explicit Neighbors(QueryContext& context);
};

}  // namespace lexiscope

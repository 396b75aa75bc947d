#pragma once

#include "core/api/word_insides.h"
#include "core/base/table.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// The contribution of each character n-gram to a word's vector.
struct NgramContributions {
    static Signature signature();
    explicit NgramContributions(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Share {
        Subwords::Piece piece;
        /// The n-gram's projection on the sum of all, as a fraction of that sum. These add up to 1, and may be
        /// negative.
        double share;
        std::string nearest;  ///< The words nearest to the n-gram's own vector.

        std::string name() const;
    };

    /// Throws UnknownWord.
    NgramContributions(const WordVectors& vectors, const Subwords& model, std::string_view text);

    std::string word;
    bool unseen;
    std::string combination;    ///< How the n-gram vectors are combined, such as "the mean".
    std::vector<Share> shares;  ///< In the order in which the n-grams occur in the word.

    /// Lists the n-grams, with the largest contribution first.
    Table table() const;
};

}  // namespace lexiscope

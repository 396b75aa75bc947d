#pragma once

#include "core/api/word_insides.h"
#include "core/base/table.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// What each of a word's pieces gives to its vector.
struct PieceShares {
    static Signature signature();
    explicit PieceShares(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Share {
        Subwords::Piece piece;
        /// Its projection on the sum of all pieces, as a part of that sum. Shares add up to 1, and may be negative.
        double share;
        std::string nearest;  ///< The words nearest to the piece alone.

        std::string name() const;
    };

    /// Throws UnknownWord.
    PieceShares(const WordVectors& vectors, const Subwords& model, std::string_view text);

    std::string word;
    bool unseen;
    std::string combination;    ///< How the pieces make the word's vector, as in "the mean".
    std::vector<Share> shares;  ///< In the order of the word.

    /// The largest first.
    Table table() const;
};

}  // namespace lexiscope

#include "core/queries/words/ngrams.h"

#include <algorithm>

#include "core/eval/neighbours.h"
#include "core/queries/words/word_group.h"

namespace lexiscope {

std::string NgramContributions::Share::name() const {
    using enum Subwords::Piece::Kind;
    return piece.kind == Gram ? piece.text : piece.kind == Word ? "(its own row)" : "(the bias)";
}

NgramContributions::NgramContributions(const WordVectors& vectors, const Subwords& model, std::string_view text) {
    const WordId id = wordsMeant(vectors, text).front();
    word = vectors.word(id);
    unseen = WordVectors::isComposed(id);
    combination = model.combination();
    std::vector<Subwords::Piece> pieces = model.piecesOf(word);
    if (pieces.size() > 1000) throw Error("This word has over 1,000 n-grams, too many to show.");
    Vector sum(vectors.dimension());
    Matrix units(pieces.size(), vectors.dimension());
    for (size_t i = 0; i < pieces.size(); ++i) {
        std::ranges::copy(pieces[i].vector, units.row(i).begin());
        addScaled(sum, 1, units.row(i));
        normalise(units.row(i));
    }
    // A rare word's vector is mostly its own n-grams, so only frequent words show what an n-gram means.
    Matrix cosines(pieces.size(), std::min<size_t>(vectors.size(), 30000));
    vectors.cosines(units, 0, cosines);
    for (size_t i = 0; i < pieces.size(); ++i) {
        TopScores top(3);
        for (WordId other = 0; other < cosines.columns() && !pieces[i].vector.empty(); ++other)
            top.offer(other, cosines.row(i)[other]);
        std::vector<std::string> nearest;
        for (const Neighbour& each : top.best()) nearest.emplace_back(vectors.word(each.word));
        const double share = dot(pieces[i].vector, sum) / std::max(1e-30F, dot(sum, sum));
        shares.push_back(
            {std::move(pieces[i]), share, nearest.empty() ? "(never seen in training)" : join(nearest, ", ")});
    }
}

Table NgramContributions::table() const {
    std::vector<Share> sorted = shares;
    std::ranges::stable_sort(sorted, std::greater(), &Share::share);
    Table result{{"Piece", "Share", "Nearest"}};
    for (const Share& each : sorted) result.rows.push_back({each.name(), Cell::real(each.share, 3), each.nearest});
    return result;
}

Signature NgramContributions::signature() {
    return {"ngrams",
            "List a word's character n-grams, with the contribution of each to its vector.",
            {Subwords::capability},
            {runArgument(), {"WORD", "Any word."}},
            {epochOption()}};
}

NgramContributions::NgramContributions(QueryContext& context)
    : NgramContributions{*context.model<WordVectors>(), *context.model<Subwords>(), context.argument()} {
    context.request.arguments = {word};
}

Report NgramContributions::report(QueryContext& /*context*/) const {
    return {{{"word", word}, {"unseen", unseen}, {"pieces", table().toJson()}}, table().toText()};
}

}  // namespace lexiscope

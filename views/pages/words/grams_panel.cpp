#include "views/pages/words/grams_panel.h"

#include <map>

#include "core/queries/words/ngrams.h"

namespace lexiscope {
namespace {

/// Returns a row for each n-gram length, after a row for any subwords that are not n-grams.
std::vector<TokenRow> gramRows(const NgramContributions& found, int colour) {
    const double most = std::ranges::max(found.shares, {}, &NgramContributions::Share::share).share;
    std::map<qsizetype, TokenRow> byLength;
    for (const NgramContributions::Share& each : found.shares) {
        const qsizetype length =
            each.piece.kind == Subwords::Piece::Kind::Gram ? qString(each.piece.text).toUcs4().size() : 0;
        TokenRow& row = byLength[length];
        row.heading = length > 0 ? QString("%1-grams").arg(length) : "Besides its n-grams";
        row.tiles.push_back({each.name(), qString(fmt::format("{}%", qRound(100 * each.share))).replace('-', u'−'),
                             each.share > 0 ? colour : -1, each.share / most});
    }
    std::vector<TokenRow> rows;
    rows.reserve(byLength.size());
    for (auto& [length, row] : byLength) rows.push_back(std::move(row));
    return rows;
}

}  // namespace

GramsPanel::GramsPanel() {
    tilesCard_->lead({sharesCard_});
    tiles_->table = [this] { return shares_->table(); };
    setLayout(sharedRow({tilesCard_, sharesCard_}, {1, 1}));
}

void GramsPanel::ask(const Inquiry& inquiry) {
    const auto show = [this, run = inquiry.runs.front()](const Answer<NgramContributions>& found) {
        tilesCard_->setCaption(
            qString(fmt::format("{} · the vector of {}{} is {} of these", run.name, inQuotes(found->word),
                                found->unseen ? ", which it never saw," : "", found->combination)));
        tilesCard_->setNote(
            "A share is a subword's projection onto the sum of all. Shares add up to "
            "100%, and one that points the other way is negative.");
        tiles_->setRows(gramRows(*found, run.colour));
        sharesCard_->setCaption("The common words nearest to the subword alone");
        shares_->setTable(found->table());
    };
    tilesCard_->ask<NgramContributions>(inquiry.request({inquiry.choice("inside")}), show);
}

}  // namespace lexiscope

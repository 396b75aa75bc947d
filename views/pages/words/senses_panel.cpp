#include "views/pages/words/senses_panel.h"

#include "core/api/word_insides.h"
#include "core/queries/words/word_group.h"

namespace lexiscope {
namespace {

struct SenseLists {
    explicit SenseLists(const Inquiry& inquiry) {
        const Inquiry::Space space = inquiry.spaceOf(inquiry.runs.front());
        const WordVectors& vectors = *space.vectors;
        const WordId id =
            wordsMeant(vectors, trimmed(inquiry.text).empty() && vectors.find("bank") ? "bank" : inquiry.text).front();
        word = vectors.word(id);
        for (const auto& [share, nearest] : inquiry.as<Senses>(space)->sensesOf(id, 20)) {
            BarColumn& column = columns.emplace_back(BarColumn{QString("Sense %1").arg(columns.size() + 1),
                                                               qString(formatPercent(share) + " of its uses"),
                                                               inquiry.runs.front().colour});
            for (const auto [other, cosine] : nearest) {
                column.bars.push_back({std::string(vectors.word(other)), cosine});
                table.rows.push_back({Cell::integer(columns.size()), Cell::real(share, 4), column.bars.back().word,
                                      Cell::real(cosine, 4)});
            }
        }
    }

    std::string word;
    std::vector<BarColumn> columns;
    Table table{{"Sense", "Share", "Word", "Score"}};
};

}  // namespace

SensesPanel::SensesPanel() {
    setLayout(makeRow({card_}));
    connect(bars_, &BarColumns::picked, this, [this](const std::string& word) { Q_EMIT chosen({{"inside", word}}); });
}

void SensesPanel::ask(const Inquiry& inquiry) {
    const Inquiry own = inquiry.ofFirstRun(inquiry.choice<std::string>("inside", ""));
    card_->load(
        own.key(), [own](const Progress&) { return SenseLists(own); },
        [this, name = own.runs.front().name](const SenseLists& found) {
            shown_ = found.word;
            card_->setCaption(
                qString(fmt::format("{} · the nearest to each vector of {}, by cosine", name, inQuotes(found.word))));
            card_->setNote(
                found.columns.size() > 1
                    ? "A sense is a cluster of contexts. Two may share one meaning, and one may hold several."
                    : "This run gives the word one vector.");
            bars_->setColumns(found.columns);
            bars_->table = [table = found.table] { return table; };
        });
}

std::vector<std::string> SensesPanel::commands(const Inquiry& inquiry) const {
    return {inquiry.command("senses", {shown_})};
}

}  // namespace lexiscope

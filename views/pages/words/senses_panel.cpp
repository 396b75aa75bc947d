#include "views/pages/words/senses_panel.h"

#include "core/queries/words/senses.h"
#include "views/widgets/controls.h"

namespace lexiscope {

SensesPanel::SensesPanel() {
    setLayout(makeRow({card_}));
    connect(bars_, &BarColumns::picked, this, setterOf("inside"));
}

void SensesPanel::ask(const Inquiry& inquiry) {
    card_->ask<WordSenses>(
        inquiry.request({inquiry.choice("inside")}, {{"k", 20}}),
        [this, run = inquiry.runs.front()](const Answer<WordSenses>& found) {
            std::vector<BarColumn> columns;
            Table table{{"Sense", "Share", "Word", "Score"}};
            for (const auto& [share, nearest] : found->senses) {
                BarColumn& column =
                    columns.emplace_back(BarColumn{QString("Sense %1").arg(columns.size() + 1),
                                                   qString(formatPercent(share) + " of its uses"), run.colour});
                for (const auto [other, cosine] : nearest) {
                    column.bars.push_back({std::string(found->vectors->word(other)), cosine});
                    table.rows.push_back({Cell::integer(columns.size()), Cell::real(share, 4), column.bars.back().word,
                                          Cell::real(cosine, 4)});
                }
            }
            card_->setCaption(qString(
                fmt::format("{} · the nearest to each vector of {}, by cosine", run.name, inQuotes(found->word))));
            card_->setNote(
                columns.size() > 1
                    ? "A sense is a cluster of contexts. Two may share one meaning, and one may hold several."
                    : "This run gives the word one vector.");
            bars_->setColumns(columns);
            bars_->table = [table] { return table; };
        });
}

}  // namespace lexiscope

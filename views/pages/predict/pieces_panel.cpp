#include "views/pages/predict/pieces_panel.h"

#include "core/queries/language/merging.h"

namespace lexiscope {

PiecesPanel::PiecesPanel() {
    wordsCard_->setCaption("Each word as the model gets it · ▁ is a space · choose one");
    stagesCard_->setCaption("Merges apply in the order in which they were learned, the most frequent pair first");
    QHBoxLayout* row = makeRow({wordsCard_, stagesCard_}, 14);
    row->setStretch(0, 2);
    row->setStretch(1, 3);
    setLayout(row);
    connect(words_, &TokenStrip::picked, this, [this](int, int word) { Q_EMIT wordChosen(word); });
}

void PiecesPanel::ask(const Prompt& prompt, int word) {
    if (trimmed(prompt.text).empty()) {
        for (Card* card : {wordsCard_, stagesCard_}) card->showMessage("Type a word to see it built from bytes.");
        return;
    }
    using Traced = std::pair<std::vector<MergedWord>, int>;
    const Run& run = prompt.runs.front();
    const auto trace = [=](const Progress&) {
        const std::vector<MergedWord> words = traceMerges(prompt.modelOf(run)->lexicon(), prompt.text);
        if (words.empty()) throw Error("The text has no tokens.");
        const auto longest =
            std::ranges::max_element(words, {}, [](const MergedWord& each) { return each.stages.size(); });
        return Traced(words, word >= 0 && word < std::ssize(words) ? word : longest - words.begin());
    };
    wordsCard_->load({prompt.key(), word}, trace, [this, run](const Traced& traced) {
        TokenRow row;
        size_t pieces = 0;
        for (const MergedWord& each : traced.first) {
            const size_t count = each.stages.back().pieces.size();
            row.tiles.push_back({join(each.stages.back().pieces, " · "), {}, run.colour, count > 1 ? 0.5 : 0.1});
            pieces += count;
        }
        row.heading = qString(fmt::format("{} · {}", run.name, countOf(pieces, "piece")));
        words_->setRows({row}, TokenStrip::Index(traced.second, 0));
    });
    stagesCard_->load({prompt.key(), word}, trace, [this, run](const Traced& traced) {
        const MergedWord& chosen = traced.first[traced.second];
        std::vector<TokenRow> rows;
        for (const auto& [rank, made, pieces] : chosen.stages) {
            TokenRow& row =
                rows.emplace_back(TokenRow{rank == 0 ? "bytes" : qString("merge " + withCommas(rank)), {}, true});
            for (const std::string& piece : pieces)
                row.tiles.push_back({piece, {}, run.colour, piece == made ? 0.8 : 0.1});
        }
        stagesCard_->setTitle(qString(fmt::format("How {} is built", inQuotes(chosen.word))));
        stages_->setRows(std::move(rows));
        stages_->table = [chosen] { return mergesTable({chosen}); };
    });
}

}  // namespace lexiscope

#include "views/pages/predict/pieces_panel.h"

#include "core/queries/language/tokenize.h"
#include "views/widgets/controls.h"

namespace lexiscope {

PiecesPanel::PiecesPanel() {
    wordsCard_->setTitle("Subword tokens");
    wordsCard_->setCaption("Each word as the tokeniser splits it · ▁ is a space · choose one");
    wordsCard_->lead({stagesCard_});
    setLayout(sharedRow({wordsCard_, stagesCard_}, {2, 3}));
    connect(words_, &TokenStrip::picked, this, [this](int, int word) { Q_EMIT chosen({{"word", word}}); });
}

void PiecesPanel::ask(const Inquiry& inquiry) {
    if (trimmed(inquiry.text).empty()) return wordsCard_->showMessage("Type a word to see it built from bytes.");
    const int word = inquiry.choice("word", -1);
    wordsCard_->ask<Tokenization>(
        inquiry.request({inquiry.text}, {{"explain", true}}),
        [this, run = inquiry.runs.front(), word](const Answer<Tokenization>& found) {
            present(found->merges.value(), run, word);
        },
        word);
}

void PiecesPanel::present(const std::vector<MergedWord>& words, const Run& run, int word) {
    if (words.empty()) return wordsCard_->showMessage("The text has no tokens.");
    if (word < 0 || word >= std::ssize(words))
        word = static_cast<int>(
            std::ranges::max_element(words, {}, [](const MergedWord& each) { return each.stages.size(); }) -
            words.begin());
    TokenRow all;
    size_t tokens = 0;
    for (const MergedWord& each : words) {
        const size_t count = each.stages.back().pieces.size();
        all.tiles.push_back({join(each.stages.back().pieces, " · "), {}, run.colour, count > 1 ? 0.5 : 0.1});
        tokens += count;
    }
    all.heading = qString(fmt::format("{} · {}", run.name, countOf(tokens, "token")));
    words_->setRows({all}, TokenStrip::Index(word, 0));
    std::vector<TokenRow> rows;
    for (const auto& [rank, made, pieces] : words[word].stages) {
        TokenRow& row =
            rows.emplace_back(TokenRow{rank == 0 ? "bytes" : qString("merge " + withCommas(rank)), {}, true});
        for (const std::string& piece : pieces) row.tiles.push_back({piece, {}, run.colour, piece == made ? 0.8 : 0.1});
    }
    stagesCard_->setTitle(qString(fmt::format("How {} is built", inQuotes(words[word].word))));
    stagesCard_->setCaption("Merges apply in the order in which they were learned, the most frequent pair first");
    stages_->setRows(std::move(rows));
    stages_->table = [shown = words[word]] { return mergesTable({shown}); };
}

}  // namespace lexiscope

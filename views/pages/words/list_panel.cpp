#include "views/pages/words/list_panel.h"

#include <QFileDialog>

#include "core/queries/words/word_group.h"

namespace lexiscope {

ListPanel::ListPanel() {
    cosinesCard_->addBelow(wrapLayout(makeRow({makeButton("Open a list…", "link", [this] { openList(); }), nullptr})));
    cosinesCard_->lead({map_});
    setLayout(sharedRow({cosinesCard_, map_}, {1, 1}));
}

void ListPanel::openList() {
    const QString path = QFileDialog::getOpenFileName(this, "Open words between commas, or on lines of their own");
    if (path.isEmpty()) return;
    const auto failure = failureOf([&] { Q_EMIT chosen({{"list", join(readWordList(path.toStdString()), ", ")}}); });
    if (failure) cosinesCard_->setNote(qString(*failure), "error");
}

void ListPanel::ask(const Inquiry& inquiry) {
    const std::string list = inquiry.choice<std::string>("list", "");
    const bool typed = !trimmed(list).empty();
    const Inquiry own = inquiry.ofFirstRun(typed ? list : inquiry.text);
    asked_ = inquiry;
    if (cosinesCard_->hasAnswered({own.key(), typed})) return map_->ask(asked_, shown_);
    cosinesCard_->load(
        {own.key(), typed},
        [own, typed](const Progress&) {
            const auto vectors = own.spaceOf(own.runs.front()).vectors;
            std::vector<std::string> words = listedWords(typed ? own.text : "");
            for (const WordId word : typed ? std::vector<WordId>() : wordsMeant(*vectors, own.textFor(*vectors), 10))
                words.emplace_back(vectors->word(word));
            const WordGroup group(*vectors, words);
            return std::pair(Likenesses(*vectors, group), group.warning());
        },
        [this, typed, name = own.runs.front().name](const std::pair<Likenesses, std::string>& result) {
            const auto& [found, warning] = result;
            shown_ = found.names;
            cosinesCard_->setCaption(
                qString(fmt::format("{} · cosines between {}", name,
                                    typed ? countOf(shown_.size(), "word") : "the query's words and their nearest")));
            cosinesCard_->setNote(qString(found.finding() + ' ' + warning).trimmed(),
                                  warning.empty() ? "caption" : "warning");
            HeatData heat{.rows = visibleTokens(shown_),
                          .columns = visibleTokens(shown_),
                          .values = {found.cosines.begin(), found.cosines.end()},
                          .square = true,
                          .decimals = 2};
            heat.fitScale();
            cosines_->setData(std::move(heat));
            map_->ask(asked_, shown_);
        });
}

std::vector<std::string> ListPanel::commands(const Inquiry& inquiry) const {
    if (shown_.empty()) return {};
    return {inquiry.command("similarity", shown_), map_->command(inquiry)};
}

}  // namespace lexiscope

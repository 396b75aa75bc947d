#include "views/pages/words/list_panel.h"

#include "core/queries/words/similarity.h"
#include "core/queries/words/word_group.h"
#include "views/widgets/task.h"

namespace lexiscope {

ListPanel::ListPanel() {
    const auto read = [this](const std::string& path) {
        const auto failure = failureOf([&] { Q_EMIT chosen({{"list", join(readWordList(path), ", ")}}); });
        if (failure) cosinesCard_->setNote(qString(*failure), "error");
    };
    QPushButton* open =
        makeFileButton("Open a list…", "link", "Open words between commas, or on lines of their own", read);
    cosinesCard_->addBelow(wrapLayout(makeFlow({open, nullptr})));
    cosinesCard_->lead({map_});
    setLayout(sharedRow({cosinesCard_, map_}, {1, 1}));
}

void ListPanel::ask(const Inquiry& inquiry) {
    const Words list = unlessBlank(inquiry.choice("list"));
    const bool typed = !list.empty();
    // An error must say which run it is about, and where its word came from.
    cosinesCard_->setCaption(qString(inquiry.runs.front().name + " · cosines between " +
                                     (typed ? "your words" : "the words of Explore's query and their nearest")));
    cosinesCard_->ask<Similarity>(
        inquiry.request(list, typed ? Json::object() : Json{{"near", inquiry.text}}),
        [this, inquiry](const Answer<Similarity>& similarity) {
            const auto& [group, found] = *similarity;
            cosinesCard_->setNote(qString(found.finding() + ' ' + group.warning()).trimmed(),
                                  group.missing.empty() ? "caption" : "warning");
            HeatData heat{.rows = visibleTokens(found.names),
                          .columns = visibleTokens(found.names),
                          .values = found.cosines,
                          .square = true,
                          .decimals = 2};
            heat.fitScale();
            cosines_->setData(std::move(heat));
            map_->showMap(inquiry, found.names);
        },
        inquiry.choices);
}

}  // namespace lexiscope

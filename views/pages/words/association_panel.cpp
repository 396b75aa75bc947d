#include "views/pages/words/association_panel.h"

#include <QGridLayout>
#include <QSignalBlocker>

#include "views/theme/theme.h"

namespace lexiscope {

AssociationPanel::AssociationPanel() {
    constexpr std::array names{"Targets X", "Targets Y", "Attributes A", "Attributes B"};
    auto* grid = new QGridLayout;
    for (int i = 0; i < std::ssize(fields_); ++i) {
        QPlainTextEdit* field = fields_.at(i) = new QPlainTextEdit;
        field->setAccessibleName(names.at(i));
        field->setPlaceholderText("A name, a colon, and the words");
        field->setTabChangesFocus(true);
        field->setMaximumHeight(110);
        field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        grid->addLayout(makeColumn({makeLabel(names.at(i), "caption"), field}, 2), i / 2, i % 2);
        // An edit makes all four lists the user's own, also if they came from a file.
        connect(field, &QPlainTextEdit::textChanged, this, [this] {
            Json changes{{"lists", nullptr}};
            for (size_t list = 0; list < fields_.size(); ++list)
                changes[Weat::listOptions.at(list)] = fields_.at(list)->toPlainText().toStdString();
            Q_EMIT chosen(changes);
        });
    }
    resultsCard_->addToHeader(makeFileButton("Open lists…", "link", "Open four lists of words", setterOf("lists")));
    resultsCard_->addAbove(wrapLayout(grid));
    resultsCard_->setCaption(
        "A positive effect size puts X nearer to A, and Y nearer to B · the p-value is from permuting the targets");
    resultsCard_->lead({barsCard_});
    resultsCard_->breadth = 3;
    setLayout(sharedRow({resultsCard_, barsCard_}, {3, 2}));
}

void AssociationPanel::showList(size_t list, const std::string& text) {
    const QSignalBlocker quiet(fields_.at(list));
    if (fields_.at(list)->toPlainText() != qString(text)) fields_.at(list)->setPlainText(qString(text));
}

void AssociationPanel::ask(const Inquiry& inquiry) {
    const std::string file = inquiry.choice("lists");
    Json typed = Json::object();
    for (size_t i = 0; file.empty() && i < fields_.size(); ++i) {
        const std::string list = typed[Weat::listOptions.at(i)] =
            inquiry.choice(Weat::listOptions.at(i), Weat::exampleLists.at(i));
        showList(i, list);
    }
    resultsCard_->askEach<Weat>(
        inquiry.requestForEach(unlessBlank(file), typed),
        [this, fromFile = !file.empty()](const auto& attempts) { present(attempts, fromFile); });
}

void AssociationPanel::present(const std::vector<Attempt<Weat>>& attempts, bool fromFile) {
    Table table;
    std::vector<int> colours;
    for (const auto& [run, found, failure, unknown] : attempts) {
        if (!found)
            return resultsCard_->showMessage(qString(attempts.size() > 1 ? run.name + ": " + failure : failure),
                                             "error");
        table.columns = found->summary().columns;
        table.append(run.name, found->summary());
        colours.push_back(run.colour);
    }
    table.columns.insert(table.columns.begin(), "Run");
    results_->setTable(std::move(table), colours);
    const Answer<Weat> first = attempts.front().answer;
    for (size_t i = 0; fromFile && i < fields_.size(); ++i)
        showList(i, first->lists.at(i).name + ": " + join(first->lists.at(i).words, ", "));
    resultsCard_->setNote(qString(join(first->warnings(), " ")), "warning");
    std::vector<SignedBars::Bar> bars;
    for (size_t list = 0; list < first->test.targets.size(); ++list) {
        for (const auto& [word, association] : first->test.targets.at(list))
            bars.push_back({qString(word), association, list == 0 ? theme().accent : theme().faint});
    }
    bars_->setBars(std::move(bars), 3);
    bars_->table = [first] { return first->table(); };
    const AssociationLists& lists = first->lists;
    barsCard_->setCaption(qString(fmt::format(
        "{} · mean cosine to {} less that to {} · {} in colour, {} in grey", attempts.front().run.name,
        inQuotes(lists[2].name), inQuotes(lists[3].name), inQuotes(lists[0].name), inQuotes(lists[1].name))));
}

}  // namespace lexiscope

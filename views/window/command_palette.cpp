#include "views/window/command_palette.h"

#include <QKeyEvent>

#include "core/lessons/shelf.h"
#include "core/runs/run_report.h"
#include "views/plots/figure.h"
#include "views/theme/theme.h"
#include "views/widgets/glossary.h"

namespace lexiscope {

CommandPalette::CommandPalette(QWidget* parent, Session& session, const std::vector<std::string>& pages)
    : QDialog(parent) {
    for (const std::string& page : pages)
        items_.push_back({qString(capitalised(page)), "page", {}, [this, page] { Q_EMIT pageChosen(page); }});
    for (const Run& run : session.listedRuns())
        items_.push_back({qString(run.name), "run", qString(run.model + " · " + runHeadline(run)),
                          [this, id = run.id] { Q_EMIT runChosen(id); }});
    for (const IndexedCard& card : cardIndex())
        items_.push_back({card.kind, "card on " + qString(capitalised(card.page)), qString(capitalised(card.about)),
                          [this, &card] { Q_EMIT cardChosen(card); }});
    const auto addLesson = [&](const std::string& title, const std::string& reference, const std::string& summary) {
        items_.push_back({qString(title), "lesson", qString(summary), [&session, reference] {
                              Q_EMIT session.navigate({"lessons", {}, {}, {{"lesson", reference}}});
                          }});
    };
    for (const Lesson& lesson : builtinLessons()) addLesson(lesson.title, lesson.reference, lesson.summary);
    for (const StoredLesson& lesson : session.lessons()) addLesson(lesson.name, lesson.id, {});
    for (const GlossaryTerm& term : glossary()) items_.push_back({term.name, "term", term.meaning, {}});

    setWindowTitle("Find");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(theme().dp(620), theme().dp(440)).boundedTo(parent->size()));
    list_->setObjectName("matches");
    list_->setAccessibleName("Matches");
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    about_->setAlignment(Qt::AlignTop);
    about_->setMinimumHeight(theme().dp(52));
    setLayout(makeColumn({search_, {list_, 1}, about_}, 10, {14, 14, 14, 10}));
    connect(search_, &QLineEdit::textChanged, this, &CommandPalette::listMatches);
    connect(search_, &QLineEdit::returnPressed, this, &CommandPalette::openCurrent);
    connect(list_, &QListWidget::clicked, this, &CommandPalette::openCurrent);
    connect(list_, &QListWidget::currentRowChanged, this,
            [this](int row) { about_->setText(row >= 0 ? matches_.at(row)->about : "Nothing has that name."); });
    listMatches();
}

void CommandPalette::listMatches() {
    const QString typed = search_->text().simplified();
    const auto hasAll = [words = typed.split(' ')](const QString& text) {
        return std::ranges::all_of(words,
                                   [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    };
    std::multimap<int, const Item*> ranked;
    for (const Item& item : items_) {
        const int rank = item.name.compare(typed, Qt::CaseInsensitive) == 0 ? 0
                         : item.name.startsWith(typed, Qt::CaseInsensitive) ? 1
                         : hasAll(item.name)                                ? 2
                                                                            : 3;
        if (rank < 3 || hasAll(item.name + ' ' + item.kind + ' ' + (item.open ? item.about : "")))
            ranked.emplace(rank, &item);
    }
    list_->clear();
    matches_.clear();
    for (const auto& [rank, item] : ranked) {
        if (matches_.size() == 60) break;
        matches_.push_back(item);
        list_->addItem(item->name + "   ·   " + item->kind);
    }
    about_->setText("Nothing has that name.");
    list_->setCurrentRow(0);
}

void CommandPalette::openCurrent() {
    if (list_->currentRow() < 0 || !matches_.at(list_->currentRow())->open) return;
    accept();
    matches_.at(list_->currentRow())->open();
}

void CommandPalette::keyPressEvent(QKeyEvent* event) {
    const int step = arrowStep(*event).y();
    if (step == 0 || matches_.empty()) return QDialog::keyPressEvent(event);
    list_->setCurrentRow(std::clamp(list_->currentRow() + step, 0, list_->count() - 1));
}

}  // namespace lexiscope

#include "views/pages/lessons/steps_card.h"

#include <QMenu>

#include "core/lessons/shelf.h"
#include "views/pages/lessons/step_dialog.h"

namespace lexiscope {

StepsCard::StepsCard(Session& session, TableFigure* table) : Card("Steps", table), session_(session), table_(table) {
    addBelow(tools_);
    tools_->hide();  // until there is a lesson for them to edit
    add_->setMenu(new QMenu(this));
    connect(add_->menu(), &QMenu::aboutToShow, this, &StepsCard::listViewsToAdd);
    connect(table, &TableFigure::picked, this, &StepsCard::picked);
    connect(notes_, &QPushButton::clicked, this, [this] {
        Json content = lesson_.content;
        const size_t step = current_;
        const std::optional<Json> changed = askForStepNotes(this, content["steps"][step]);
        if (!changed) return;
        content["steps"][step] = *changed;
        Q_EMIT edited(content, step);
    });
    connect(remove_, &QPushButton::clicked, this, [this] {
        Json content = lesson_.content;
        const size_t step = current_;
        if (!confirm(this, qString(fmt::format("Remove the step {}?", inQuotes(lesson_.steps.at(step).title))),
                     "Its notes go with it. Its runs stay.", "Remove"))
            return;
        content["steps"].erase(step);
        Q_EMIT edited(content, step);
    });
}

void StepsCard::moveCurrent(int by) {
    Q_EMIT edited(withStepMoved(lesson_.content, current_, current_ + by), current_ + by);
}

void StepsCard::listViewsToAdd() {
    QMenu* menu = add_->menu();
    menu->clear();
    for (const SavedView& view : session_.views()) {
        if (view.state.page == "lessons") continue;
        menu->addAction(qString(view.name).replace('&', "&&"), this, [this, view] {
            Json content = lesson_.content;
            ViewState state = view.state;
            for (std::string& run : state.runs) {
                if (const auto named = std::ranges::find(session_.runs(), run, &Run::name);
                    named != session_.runs().end())
                    run = named->id;
            }
            const std::optional<Json> step = askForStepNotes(this, {{"title", view.name}, {"view", state.json()}});
            if (!step) return;
            content["steps"].push_back(*step);
            Q_EMIT edited(content, content["steps"].size() - 1);
        });
    }
    if (menu->isEmpty()) menu->addAction("First use Save view, at the top of any page")->setEnabled(false);
}

void StepsCard::present(const Preparation& preparation, size_t current) {
    lesson_ = preparation.lesson();
    current_ = current;
    tools_->setVisible(isId(lesson_.reference));
    for (QPushButton* button : {notes_, remove_}) button->setEnabled(!lesson_.steps.empty());
    up_->setEnabled(current > 0);
    down_->setEnabled(current + 1 < lesson_.steps.size());
    if (lesson_.steps.empty()) {
        setCaption({});
        return showMessage("No steps yet. Save a view on any page, and then add it here.");
    }
    Json inputs{lesson_.content, preparation.isReady()};
    for (const Run& run : preparation.isReady() ? preparation.runs() : std::vector<Run>())
        inputs.push_back({run.id, run.weights});
    if (!hasLoaded(inputs)) findings_.clear();
    showFigure();
    showTable();
    load(
        inputs,
        [cache = session_.cache(), preparation](const Progress& progress) {
            return preparation.isReady() ? findingsOf(*cache, preparation, progress)
                                         : std::vector<std::optional<Finding>>();
        },
        [this](std::vector<std::optional<Finding>> findings) {
            findings_ = std::move(findings);
            showTable();
        });
}

void StepsCard::showTable() {
    const auto findingAt = [this](size_t step) { return step < findings_.size() ? findings_[step] : std::nullopt; };
    Table table{{"", "Step", "Its claim"}};
    Table exported{{"Step", "Claim", "Verdict", "Measured", "Basis"}};
    for (size_t i = 0; const LessonStep& step : lesson_.steps) {
        const std::optional<Finding> finding = findingAt(i++);
        table.rows.push_back({Cell::integer(i), step.title,
                              finding      ? verdictName(finding->verdict)
                              : step.claim ? "to be measured"
                                           : ""});
        exported.rows.push_back({step.title, step.claim ? step.claim->says : "", table.rows.back().back(),
                                 finding ? finding->measured() : "", finding ? finding->basis : ""});
    }
    table_->setTable(table);
    table_->setCurrentRow(static_cast<int>(current_));
    table_->table = [exported] { return exported; };
    const LessonStep& step = lesson_.steps.at(current_);
    const std::optional<Finding> finding = findingAt(current_);
    setNote(qString(!step.claim ? step.question
                                : fmt::format("Claim: {}{}", step.claim->says,
                                              finding ? '\n' + finding->measured() + ' ' + finding->basis : "")),
            "field");
}

}  // namespace lexiscope

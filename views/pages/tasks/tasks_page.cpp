#include "views/pages/tasks/tasks_page.h"

#include "core/api/attention.h"
#include "core/text/builtin.h"

namespace lexiscope {

TasksPage::TasksPage(Session& session)
    : Page(session, "tasks", "Tasks", "What does pretraining buy on a task of your own?") {
    scoredOn_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    labelNames_->setToolTip("If the file numbers its labels: their names in that order, with commas between them");
    QHBoxLayout* controls = makeFlow({tabs_, {text_, 1}, nullptr, labelNames_, scoredOn_});
    labelNames_->setMinimumWidth(240);
    body_ = wrapLayout(makeColumn({controls,
                                   second_,
                                   {answer_, 2},
                                   {setup_, 4},
                                   {results_, 4},
                                   {file_, 4},
                                   {pretraining_, 4},
                                   {shift_, 4},
                                   {forgetting_, 3},
                                   chain_},
                                  12));
    setLayout(makeRow({body_, empty_}));

    connect(&setup_->form(), &NewRunCard::edited, this,
            [this](const RunRequest& request) { choose("form", requestChoices(request)); });
    connect(&setup_->form(), &NewRunCard::queued, this,
            [this](const std::vector<std::string>& ids) { pickRun(ids.front()); });
    connect(results_, &ResultsPanel::chosen, this, &TasksPage::patch);
    connect(file_, &FileCard::chosen, this, [this](const std::string& path) { choose("file", path); });
    connect(shift_, &ShiftCard::chosen, this, [this](size_t layer) { choose("layer", layer); });
    connect(answer_, &AnswerCard::kindKnown, this, &TasksPage::showSecond);
}

bool TasksPage::fits(const Run& run) const {
    return hasCapability(run, Labeller::capability) && !readsFrozenBase(run);
}

std::vector<Run> TasksPage::shownRuns() const {
    if (const std::vector<Run> runs = Page::shownRuns(); !runs.empty()) return {runs.front()};
    // Prefer a run that the user started to the many duplicates that a pretraining study makes.
    return oneFittingRun([](const Run& run) { return !run.parents.contains("duplicate of"); });
}

void TasksPage::pickRun(const std::string& id) {
    edit([&, leaves = tab() == "setup"](ViewState& view) {
        view.runs = {id};
        view.choices.merge_patch({{"task", nullptr}, {"cell", nullptr}});
        if (leaves) view.choices.erase("tab");
    });
}

std::string TasksPage::tab() const {
    return shownRuns().empty() ? "setup" : choice<std::string>("tab", "results");
}

void TasksPage::refresh() {
    const std::vector<Run> shown = shownRuns();
    const bool bare = shown.empty() && std::ranges::none_of(session().runs(), isTunable);
    empty_->setVisible(bare);
    body_->setVisible(!bare);
    if (bare) return;
    tabs_->setCurrent(tab());
    const std::string current = tabs_->current();
    const bool attends =
        !shown.empty() && tunesBase(shown.front()) && hasCapability(shown.front(), Attention::capability);
    const bool showsForgetting = !attends || shown.front().corpora.contains("base");
    for (const auto& [widget, visible] : std::initializer_list<std::pair<QWidget*, bool>>{
             {tabs_, !shown.empty()},
             {setup_, current == "setup"},
             {results_, current == "results"},
             {scoredOn_, current == "results"},
             {labelNames_, current == "results" && !choice<std::string>("task", "").empty() &&
                               !choice<std::string>("task", "").starts_with(builtinPrefix)},
             {answer_, current == "try"},
             {file_, current == "try"},
             {pretraining_, current == "pretraining"},
             {forgetting_, current == "changes" && showsForgetting},
             {shift_, current == "changes" && attends},
             {text_, current == "try" || (current == "changes" && attends)},
             {chain_, current != "setup"}})
        widget->setVisible(visible);
    showSecond();
    if (current == "setup") return setup_->form().showRequest(setup_->requestOf(choice("form", Json())));
    chain_->setText(qString("Built on: " + join(chainOf(shown.front(), session().runs(), session().corpora()), " → ")));
    showTab(current, shown.front());
}

void TasksPage::showSecond() {
    second_->setVisible(tab() == "try" && answer_->wantsPair());
    second_->setPlaceholderText(answer_->secondName());
}

void TasksPage::showTab(const std::string& tab, const Run& run) {
    if (tab == "results") {
        const auto source = choice<std::string>("task", "");
        std::vector<Option> options = taskOptions(session(), source);
        std::erase_if(options, [&](const Option& option) {
            return defaultsOfSource(session(), option.value).contains("translations");
        });
        options.insert(options.begin(),
                       {"", run.corpora.empty() ? "Choose examples to score" : "Its validation examples"});
        showOptions(scoredOn_, options, source);
        results_->ask(inquiry());
    }
    if (tab == "try" && run.weights.empty()) answer_->showMessage("Its first snapshot is on its way.");
    if (tab == "try" && !run.weights.empty()) answer_->showLabels(inquiry(), run, run.name, state().text);
    if (tab == "try") file_->showFile(inquiry());
    if (tab == "pretraining") pretraining_->showReport(inquiry());
    if (!forgetting_->isHidden()) forgetting_->showReport(inquiry());
    if (!shift_->isHidden())
        shift_->showShift(inquiry(), trimmed(state().text).empty() ? "The film is long, but never dull." : state().text,
                          choice<size_t>("layer", SIZE_MAX));
}

std::vector<std::string> TasksPage::commands() const {
    if (tab() != "setup") return Page::commands();
    return {trainCommand(session().folder(),
                         isOnShow() ? setup_->form().request() : setup_->requestOf(choice("form", Json())))};
}

}  // namespace lexiscope

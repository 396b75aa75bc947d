#include "views/pages/tasks/tasks_page.h"

#include "core/api/attention.h"
#include "core/runs/command_line.h"
#include "core/runs/sources.h"
#include "core/text/builtin.h"
#include "views/pages/starter.h"

namespace lexiscope {

TasksPage::TasksPage(Session& session)
    : Page(session, "tasks", "Tasks", "What does pretraining buy on a task of your own?"),
      tabs_(chipsFor("tab", "View",
                     {{"results", "Results"},
                      {"try", "Try"},
                      {"pretraining", "Pretraining"},
                      {"changes", "Before and after"},
                      {"setup", "New run"}})),
      text_(fieldForText("Text", "Type any text", "", 250)),
      second_(fieldFor("second", "Second text", {})),
      scoredOn_(makeCombo("Scored on",
                          [this](const std::string& source) {
                              patch({{"task", source}, {"cell", nullptr}, {"label-names", nullptr}});
                          })),
      labelNames_(fieldFor("label-names", "Label names", "Names of its labels 0, 1, 2…")),
      setup_(new SetupPanel(session)),
      results_(new ResultsPanel(session)),
      file_(new FileCard(session)),
      pretraining_(new PretrainingCard(session, fieldFor("counts", "Label counts", usualLabelCounts),
                                       fieldFor("seeds", "Seeds", "3"))),
      forgetting_(new ForgettingCard(session)),
      shift_(new ShiftCard(session)) {
    empty_->setCaption(
        "One button pretrains a small LSTM on the built-in sentences, and then tunes it with ULMFiT to tell what kind "
        "of "
        "thing a definition defines. It takes about two minutes, and nothing is downloaded.");
    empty_->addBelow(new Starter(session, ulmFitOffer()));
    empty_->addBelow(new QWidget, 1);
    scoredOn_->setMinimumContentsLength(26);
    labelNames_->setToolTip("If the file numbers its labels: their names in that order, with commas between them");
    QHBoxLayout* controls = makeRow({tabs_, text_, nullptr, labelNames_, scoredOn_});
    controls->setStretch(1, 1);
    labelNames_->setMinimumWidth(240);
    auto* column = new QVBoxLayout;
    column->setSpacing(12);
    column->addLayout(controls);
    column->addWidget(second_);
    column->addWidget(answer_, 2);
    for (QWidget* part : std::initializer_list<QWidget*>{setup_, results_, file_, pretraining_, shift_})
        column->addWidget(part, 4);
    column->addWidget(forgetting_, 3);
    column->addWidget(chain_);
    body_ = wrapLayout(column);
    setLayout(makeRow({body_, empty_}));

    connect(&setup_->form(), &NewRunCard::edited, this,
            [this](const RunRequest& request) { choose("form", requestChoices(request)); });
    connect(&setup_->form(), &NewRunCard::queued, this,
            [this](const std::vector<std::string>& ids) { pickRun(ids.front()); });
    connect(results_, &ResultsPanel::chosen, this, [this](const Json& changes) { patch(changes); });
    connect(file_, &FileCard::chosen, this, [this](const std::string& path) { choose("file", path); });
    connect(shift_, &ShiftCard::chosen, this, [this](size_t layer) { choose("layer", layer); });
    connect(answer_, &AnswerCard::kindKnown, this, &TasksPage::showSecond);
}

bool TasksPage::fits(const Run& run) const {
    return hasCapability(run, Labeller::capability) && !readsFrozenBase(run);
}

std::vector<Run> TasksPage::shownRuns() const {
    std::vector<Run> runs = Page::shownRuns();
    if (runs.empty()) {
        runs = fittingRuns();
        // Those of a comparison are many, and each is only a point in it.
        std::ranges::stable_partition(runs, [](const Run& run) { return !run.parents.contains("duplicate of"); });
    }
    runs.resize(std::min<size_t>(1, runs.size()));
    return runs;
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

std::optional<Diagnosis::Cause> TasksPage::cell() const {
    const Words names = choice("cell", Words());
    return names.size() == 2 ? std::optional(Diagnosis::Cause(names[0], names[1])) : std::nullopt;
}

Json TasksPage::reading() const {
    const auto names = choice<std::string>("label-names", "");
    return names.empty() ? Json::object() : Json{{"label-names", names}};
}

std::string TasksPage::attendedText() const {
    return trimmed(state().text).empty() ? "The film is long, but never dull." : state().text;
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
    const bool remembers = !attends || shown.front().corpora.contains("base");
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
             {forgetting_, current == "changes" && remembers},
             {shift_, current == "changes" && attends},
             {text_, current == "try" || (current == "changes" && attends)},
             {chain_, current != "setup"}})
        widget->setVisible(visible);
    showSecond();
    if (current == "setup") return setup_->form().showRequest(setup_->requestOf(choice("form", Json())));
    showChain(shown.front());
    showTab(current, shown.front());
}

void TasksPage::showSecond() {
    second_->setVisible(tab() == "try" && answer_->wantsPair());
    second_->setPlaceholderText(answer_->secondName());
}

void TasksPage::showChain(const Run& run) {
    chain_->setText(qString("Built on: " + join(chainOf(run, session().runs(), session().corpora()), " → ")));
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
        results_->ask(run, source, reading(), cell());
    }
    if (tab == "try" && run.weights.empty()) answer_->showMessage("Its first snapshot is on its way.");
    if (tab == "try" && !run.weights.empty())
        answer_->ask(session().cache(), run, run.name, state().text, choice<std::string>("second", ""));
    if (tab == "try") file_->ask(run, run.weights.empty() ? "" : choice<std::string>("file", ""));
    if (tab == "pretraining") pretraining_->ask(run);
    if (!forgetting_->isHidden()) forgetting_->ask(run);
    if (!shift_->isHidden()) shift_->ask(run, attendedText(), choice<size_t>("layer", SIZE_MAX));
}

std::vector<std::string> TasksPage::commands() const {
    const Path& folder = session().folder();
    if (tab() == "setup")
        return {trainCommand(
            folder, setup_->isVisible() ? setup_->form().request() : setup_->requestOf(choice("form", Json())))};
    const Run run = shownRuns().front();
    Words arguments{run.id.substr(0, 8)};
    Json options = Json::object();
    if (tab() == "try") {
        std::vector<std::string> lines;
        if (const auto path = choice<std::string>("file", ""); !path.empty())
            lines.push_back(commandLine(folder, "label", arguments, {{"file", path}}));
        arguments.insert(arguments.end(), answer_->texts().begin(), answer_->texts().end());
        lines.push_back(commandLine(folder, "label", arguments));
        return lines;
    }
    if (tab() == "changes" && !shift_->isHidden())
        return {commandLine(folder, "tuning", arguments),
                commandLine(folder, "attention", {arguments[0], attendedText()})};
    if (tab() == "changes" || tab() == "pretraining") return {commandLine(folder, "tuning", arguments)};
    if (const auto source = choice<std::string>("task", ""); !source.empty()) options["task"] = source;
    options.update(reading());
    if (const auto chosen = cell()) options.update({{"true", chosen->first}, {"guessed", chosen->second}});
    return {commandLine(folder, "mistakes", arguments, options)};
}

}  // namespace lexiscope

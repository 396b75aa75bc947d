#include "views/pages/layers/layers_page.h"

#include <algorithm>
#include <numeric>

#include "core/runs/run_report.h"
#include "core/runs/sweep.h"

namespace lexiscope {
namespace {

constexpr const char* ambiguousWord = "bank";
constexpr const char* exampleUse = "He sat on the bank of the river all day";
constexpr const char* exampleEdit = "He sat on the board of the river all day";

std::string orElse(const std::string& typed, const char* example) {
    return trimmed(typed).empty() ? example : std::string(trimmed(typed));
}

}  // namespace

LayersPage::LayersPage(Session& session)
    : Page(session, "layers", "Layers", "What does each layer encode, and which one does a task rely on?"),
      word_(fieldForText("Word", ambiguousWord, "", 250)),
      sentence_(fieldFor("sentence", "Sentence", exampleUse)),
      edited_(fieldFor("edited", "Edited sentence", exampleEdit)) {
    buildProbingCard();
    task_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    for (QLineEdit* field : {sentence_, edited_, second_}) field->setMinimumWidth(380);
    QHBoxLayout* controls =
        makeFlow({tabs_, {word_, 1}, {sentence_, 1}, {edited_, 1}, {second_, 1}, nullptr, waiting_, task_});
    word_->setMaximumWidth(260);
    body_ = wrapLayout(makeColumn(
        {controls, probing_, {top_, 4}, {uses_, 5}, {contrast_, 5}, {edit_, 5}, {path_, 5}, {answer_, 5}}, 12));
    setLayout(makeRow({body_, empty_}));

    connect(mix_, &MixCard::chosen, this, [this](const std::string& id, const std::vector<double>& weights) {
        patch({{"task", id}, {"weights", weights}});
    });
    connect(uses_, &UsesCard::chosen, this, [this](const Json& changes) { patch({{"uses", changes}}); });
    connect(contrast_, &ContrastCard::chosen, this, [this](const Json& changes) { patch({{"contrast", changes}}); });
    connect(answer_, &AnswerCard::kindKnown, this,
            [this] { second_->setVisible(tabs_->current() == "label" && answer_->wantsPair()); });
    // The edited sentence starts as a copy, so that only a word need be changed.
    connect(sentence_, &QLineEdit::textEdited, this,
            [this](const QString& text) { choose("edited", text.toStdString()); });
}

void LayersPage::buildProbingCard() {
    auto* action = new BackgroundAction(session());
    QPushButton* probe = makeButton("Probe three tasks", "primary", [this, action] {
        action->start(
            [requests = builtinProbes(shownRuns().at(0))](Workspace& workspace, const Progress& progress) {
                return addRuns(workspace, requests, Status::Queued, progress).size();
            },
            [](size_t) {});
    });
    QPushButton* own = makeButton("Use a task of your own…", "link", [this] {
        Q_EMIT session().navigate(
            {"train", {}, {}, {{"model", "probe"}, {"parents", {{"base", shownRuns().at(0).id}}}}});
    });
    offers_ = wrapLayout(makeRow({probe, own, nullptr}, 14));
    probing_->addBelow(offers_);
    probing_->addBelow(action);
}

bool LayersPage::fits(const Run& run) const {
    const std::vector<Run>& runs = session().runs();
    if (readsFrozenBase(run)) return frozenBaseOf(run, runs).id == run.id;
    if (hasCapability(run, Contextual::capability)) return run.isActive() || !run.weights.empty();
    return std::ranges::any_of(
        runs, [&](const Run& task) { return task.id != run.id && frozenBaseOf(task, runs).id == run.id; });
}

std::vector<Run> LayersPage::shownRuns() const {
    // If a task's run is chosen, show the base model that the task was trained on.
    const Run* named = state().runs.empty() ? nullptr : session().run(state().runs.front());
    if (named != nullptr && fits(frozenBaseOf(*named, session().runs())))
        return {frozenBaseOf(*named, session().runs())};
    return oneFittingRun([this](const Run& run) {
        return hasCapability(run, Contextual::capability) && !tasksOn(run, session().runs()).empty();
    });
}

void LayersPage::pickRun(const std::string& id) {
    edit([&](ViewState& view) {
        view.runs = {id};
        view.choices.merge_patch({{"task", nullptr}, {"weights", nullptr}});
    });
}

std::string LayersPage::sentence() const {
    return orElse(choice<std::string>("sentence", ""), exampleUse);
}

const LayerReport::Entry* LayersPage::currentEntry() const {
    if (!report_ || report_->entries.empty()) return nullptr;
    const std::string wanted = choice<std::string>("task", state().runs.empty() ? "" : state().runs.front());
    const auto found = std::ranges::find_if(report_->entries, [&](const LayerReport::Entry& entry) {
        return std::ranges::count(entry.seeds, wanted, &Run::id) > 0;
    });
    return found != report_->entries.end() ? &*found : report_->entries.data();
}

std::vector<double> LayersPage::dragged() const {
    std::vector<double> weights = choice("weights", std::vector<double>());
    const double total = std::reduce(weights.begin(), weights.end());
    if (currentEntry() == nullptr || weights.size() != currentEntry()->weights.size() || total <= 0 ||
        std::ranges::min(weights) < 0)
        return {};
    for (double& weight : weights) weight /= total;
    return weights;
}

void LayersPage::refresh() {
    const std::vector<Run> shown = shownRuns();
    empty_->setVisible(shown.empty());
    body_->setVisible(!shown.empty());
    if (shown.empty()) return;
    const Run& subject = shown.front();
    const std::vector<Run> tasks = tasksOn(subject, session().runs());
    if (std::exchange(reported_, subject.id) != subject.id) report_.reset();
    showProbing(subject, tasks);
    CardRequest request = inquiry().request();
    for (const Run& task : tasks)
        request.revision.push_back({task.id, task.name, task.weights, statusName(task.status)});
    mix_->ask<LayerReport>(request, [this](const Answer<LayerReport>& report) {
        report_ = report;
        showTasks();
    });
    showLayers(subject);
    showTasks();
}

void LayersPage::showProbing(const Run& subject, const std::vector<Run>& tasks) {
    const auto left = static_cast<size_t>(std::ranges::count_if(tasks, &Run::isActive));
    const bool begun = std::ranges::any_of(tasks, [](const Run& task) { return task.summary.epoch > 0; });
    // Three models side by side need the whole page, and have no one set of tasks.
    const bool alone = tabs_->current() != "contrast";
    top_->setVisible(begun && alone);
    probing_->setVisible(!begun && alone);
    offers_->setVisible(left == 0);
    showText(waiting_, begun && left > 0 ? qString(countOf(left, "run") + " to come") : QString());
    probing_->setTitle(left == 0 ? "No task yet" : "The layer weights are on their way");
    if (left == 0) {
        const std::string failure = tasks.empty() ? "" : tasks.back().message + ' ';
        return probing_->setCaption(
            qString(failure + "A probe freezes this model, and learns a scalar mix of its layers for a task."));
    }
    probing_->setCaption(
        qString(subject.isActive()
                    ? fmt::format("{} comes first: {}. Then {} on it.", inQuotes(subject.name), runHeadline(subject),
                                  countOf(left, "run"))
                    : fmt::format("{} to come. The first reads its task with the model.", countOf(left, "run"))));
}

void LayersPage::showLayers(const Run& subject) {
    const std::string tab = tabs_->current();
    for (const auto& [widget, visible] :
         std::initializer_list<std::pair<QWidget*, bool>>{{uses_, tab == "uses"},
                                                          {edit_, tab == "edit"},
                                                          {path_, tab == "path"},
                                                          {answer_, tab == "label"},
                                                          {contrast_, tab == "contrast"},
                                                          {word_, tab == "uses" || tab == "contrast"},
                                                          {sentence_, tab == "edit" || tab == "label"},
                                                          {edited_, tab == "edit"}})
        widget->setVisible(visible);
    if (tab == "contrast") return contrast_->showContrast(inquiry(), orElse(state().text, ambiguousWord));
    Card* card = tab == "uses" ? static_cast<Card*>(uses_) : edit_;
    if (!hasCapability(subject, Contextual::capability))
        return card->showMessage("This run has no contextual embeddings.");
    if (subject.weights.empty()) return card->showMessage("Its first snapshot is on its way.");
    if (tab == "uses") uses_->showUses(inquiry(), orElse(state().text, ambiguousWord));
    if (tab == "edit") edit_->showEdit(inquiry(), sentence(), orElse(choice<std::string>("edited", ""), exampleEdit));
}

void LayersPage::showTasks() {
    const LayerReport::Entry* entry = currentEntry();
    second_->setVisible(tabs_->current() == "label" && answer_->wantsPair());
    task_->setVisible(entry != nullptr && report_->entries.size() > 1 && tabs_->current() != "contrast");
    if (entry == nullptr) {
        for (Card* card : std::initializer_list<Card*>{alone_, path_, answer_})
            card->showMessage("This needs a task that has been trained on the run.");
        return;
    }
    std::vector<Option> options;
    for (const LayerReport::Entry& each : report_->entries)
        options.push_back({each.seeds.front().id, qString(each.name)});
    showOptions(task_, options, entry->seeds.front().id);
    mix_->present(*report_, entry - report_->entries.data(), dragged());
    alone_->present(*report_, *entry);
    alone_->setCommands({signatureOf<LayerReport>().command(session().folder(), inquiry().request())});
    if (tabs_->current() == "path") path_->present(*report_, *entry, session().folder());
    if (tabs_->current() == "label") answer_->showLabels(inquiry(), entry->seeds.front(), entry->name, sentence());
}

}  // namespace lexiscope

#include "views/pages/attention/attention_page.h"

#include <QDropEvent>
#include <QMimeData>

#include "core/api/causal_lm.h"
#include "core/api/masked_lm.h"
#include "core/api/translator.h"
#include "core/queries/attention/head_metrics.h"
#include "core/runs/command_line.h"
#include "views/pages/starter.h"

namespace lexiscope {
namespace {

constexpr const char* exampleSentence = "The dog left the park because it was tired.";

const char* exampleFor(const Run& run) {
    return hasCapability(run, Translator::capability) ? "ein mann geht mit seinem hund nach hause ." : exampleSentence;
}

}  // namespace

AttentionPage::AttentionPage(Session& session)
    : Page(session, "attention", "Attention", "Where does each token look, and does it matter?"),
      text_(fieldForText("Text", exampleSentence, "query", 10)),
      figure_(chipsFor("figure", "Figure", {{"heat", "Heat map"}, {"lines", "Lines"}, {"graph", "Graph"}})),
      scope_(chipsFor("show", "Weights", {{"head", "Head"}, {"mean", "Mean"}, {"rollout", "Rollout"}})),
      unit_(chipsFor("unit", "Unit", {{"pieces", "Pieces"}, {"words", "Words"}})),
      guesses_(new GuessCard(chipsFor("guess", "Guesses", {{"heads", "Heads off"}, {"layers", "By layer"}}))) {
    empty_->setCaption(
        "Train a small BERT on the built-in prose and watch its heads form, which takes two minutes. "
        "Or download the real BERT or GPT-2.");
    empty_->addBelow(new Starter(session, bertOffer()));
    empty_->addBelow(new QWidget, 1);

    auto* column = new QVBoxLayout;
    column->setSpacing(12);
    column->addWidget(makeControls());
    column->addLayout(sharedRow({heads_, maps_[0], maps_[1]}, {1, 2, 2}), 7);
    column->addLayout(sharedRow({cell_, guesses_}, {4, 5}), 3);
    body_ = wrapLayout(column);
    texts_ = wrapLayout(sharedRow({text_, second_}, {2, 1}));
    QHBoxLayout* top = makeRow({tab_, texts_, nullptr}, 0);
    top->insertSpacing(1, 14);
    top->setStretch(2, 1000);
    auto* whole = new QVBoxLayout(this);
    whole->setContentsMargins({});
    whole->setSpacing(10);
    whole->addLayout(top);
    for (QWidget* part : std::initializer_list<QWidget*>{body_, picture_, empty_}) whole->addWidget(part, 1);
    setAcceptDrops(true);

    const auto changeActive = [this](const Json& changes) { change(active(), changes); };
    connect(heads_, &HeadsCard::chosen, this, changeActive);
    connect(guesses_, &GuessCard::chosen, this, changeActive);
    connect(heads_, &HeadsCard::sortChosen, this, [this](const std::string& sort) { choose("sort", sort); });
    for (size_t i = 0; i < maps_.size(); ++i)
        connect(maps_.at(i), &WeightsCard::chosen, this, [this, i](const Json& changes) { change(i, changes); });
}

QWidget* AttentionPage::makeControls() {
    scope_->button(1)->setToolTip("The mean over the heads of the chosen layer");
    scope_->button(2)->setToolTip(
        "Weights multiplied through the layers up to the chosen one, each half mean and half itself");
    unit_->button(1)->setToolTip("A word's pieces are summed as keys, and averaged as queries");
    QWidget* toggles = wrapLayout(
        makeRow({toggleFor("hide-special", "Hide specials", "Leave out tokens such as [CLS], and give their share"),
                 toggleFor("fit", "Fit colours", "End the scale at the greatest weight instead of at 1")},
                6));
    return wrapLayout(makeRow({figure_, scope_, nullptr, unit_, toggles}, 20));
}

void AttentionPage::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile()) event->acceptProposedAction();
}

void AttentionPage::dropEvent(QDropEvent* event) {
    patch({{"tab", "picture"},
           {"picture", event->mimeData()->urls().value(0).toLocalFile().toStdString()},
           {"at", nullptr}});
}

QPushButton* AttentionPage::toggleFor(const std::string& key, const QString& label, const QString& help) {
    QPushButton* button = makeButton(label, "chip", [this, key] { choose(key, !choice(key, false)); });
    button->setCheckable(true);
    button->setToolTip(help);
    return toggles_.emplace_back(key, button).second;
}

bool AttentionPage::fits(const Run& run) const {
    return tab_->current() == "text" && hasCapability(run, Attention::capability) && !run.weights.empty();
}

std::vector<Run> AttentionPage::shownRuns() const {
    std::vector<Run> runs = chosenOrNewest();
    runs.resize(std::min(runs.size(), maps_.size()));
    return runs;
}

void AttentionPage::pickRun(const std::string& id) {
    edit([&, runs = view().runs](ViewState& view) {
        view.runs = runs;
        if (std::erase(view.runs, id) == 0 || view.runs.empty()) view.runs.push_back(id);
        if (view.runs.size() > maps_.size()) view.runs.erase(view.runs.begin() + 1);
        view.choices["active"] = view.runs.size() - 1;
    });
}

size_t AttentionPage::active() const {
    return shownRuns().size() > 1 && choice("active", 0) == 1 ? 1 : 0;
}

void AttentionPage::change(size_t scene, const Json& changes) {
    const std::vector<Run> runs = shownRuns();
    if (scene >= runs.size()) return;
    patch({{"active", scene}, {"of", {{runs[scene].id, changes}}}});
}

std::vector<Scene> AttentionPage::scenes() const {
    std::vector<Scene> all;
    const Json own = choice("of", Json());
    for (const Run& run : shownRuns()) {
        Scene& scene = all.emplace_back(session().cache(), passes_.at(all.size()), run,
                                        valueOr(own, run.id, valueOr(own, run.name, Json())));
        scene.text = trimmed(state().text).empty() ? exampleFor(run) : state().text;
        scene.second = choice<std::string>("second", "");
        scene.map = {scene.map.head, MapChoice::scopeNamed(scope_->current()), unit_->current() == "words",
                     choice("hide-special", false)};
    }
    return all;
}

void AttentionPage::refresh() {
    const std::vector<Scene> shown = scenes();
    const bool pictured = tab_->current() == "picture";
    empty_->setVisible(shown.empty() && !pictured);
    for (QWidget* part : {body_, texts_}) part->setVisible(!shown.empty());
    picture_->setVisible(pictured);
    if (pictured) picture_->ask(state().choices);
    if (shown.empty()) return;
    text_->setPlaceholderText(exampleFor(shown[0].run));
    for (const auto& [key, button] : toggles_) button->setChecked(choice(key, false));
    const bool alone = shown.size() == 1;
    maps_[1]->setVisible(!alone);
    static_cast<QBoxLayout*>(body_->layout()->itemAt(1))->setStretch(0, alone ? 1 : 2);
    for (size_t i = 0; i < shown.size(); ++i)
        maps_.at(i)->ask(shown[i], {figure_->current(), choice("fit", false), alone});
    heads_->ask(shown[active()], choice<std::string>("sort", ""), !alone);
    cell_->ask(shown[active()]);
    guesses_->ask(shown[active()]);
}

std::vector<std::string> AttentionPage::commands() const {
    if (tab_->current() == "picture") return {picture_->command(session().folder())};
    std::vector<std::string> lines;
    for (size_t index = 0; const Scene& scene : scenes()) {
        const bool isActive = index++ == active();
        const auto add = [&](const char* command, Json options) {
            std::vector<std::string> arguments{scene.run.id.substr(0, 8), scene.text};
            if (!trimmed(scene.second).empty()) arguments.push_back(scene.second);
            if (scene.epoch >= 0) options["epoch"] = scene.epoch;
            lines.push_back(commandLine(session().folder(), command, arguments, options));
        };
        Json options{{"layer", scene.map.head.layer + 1}, {"head", scene.map.head.index + 1}};
        if (scene.map.scope != MapChoice::Scope::Head) options["show"] = scope_->current();
        if (scene.map.words) options["words"] = true;
        if (scene.map.hideSpecial) options["hide-special"] = true;
        if (!scene.off.empty()) options["off"] = headsText(scene.off);
        if (isActive && !cell_->cell().empty()) options["cell"] = cell_->cell();
        add("attention", options);
        if (hasCapability(scene.run, Translator::capability))
            lines.push_back(commandLine(session().folder(), "translate", {scene.run.id.substr(0, 8), scene.text}));
        if (isActive &&
            (hasCapability(scene.run, CausalLm::capability) || hasCapability(scene.run, MaskedLm::capability)))
            add("guess", guesses_->options(scene));
    }
    return lines;
}

}  // namespace lexiscope

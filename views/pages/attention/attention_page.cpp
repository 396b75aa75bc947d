#include "views/pages/attention/attention_page.h"

#include <QMimeData>

#include "core/api/causal_lm.h"
#include "core/api/translator.h"

namespace lexiscope {
namespace {

constexpr const char* exampleSentence = "The dog left the park because it was tired.";

const char* exampleFor(const Run& run) {
    // The starters know Wikipedia's words, and would split “tired”.
    if (run.isStarter()) return "The army left the city because it was too large.";
    return hasCapability(run, Translator::capability) ? "ein mann geht mit seinem hund nach hause ." : exampleSentence;
}

}  // namespace

AttentionPage::AttentionPage(Session& session)
    : Page(session, "attention", "Attention", "What does each token attend to, and does it matter?"),
      text_(fieldForText("Text", exampleSentence, "query", 10)) {
    body_ = wrapLayout(makeColumn({makeControls(), {sharedRow({maps_[0], maps_[1], inspector_}, {8, 8, 7}), 1}}, 10));
    texts_ = wrapLayout(sharedRow({text_, second_}, {2, 1}));
    QHBoxLayout* top = makeRow({tab_, {texts_, 1000}, nullptr}, 0);
    top->insertSpacing(1, 14);
    setLayout(makeColumn({top, {body_, 1}, {picture_, 1}, {empty_, 1}}, 10));
    connect(picture_, &Panel::chosen, this, &AttentionPage::patch);
    setAcceptDrops(true);
    // A long text's trace takes hundreds of megabytes, which the next text can reuse.
    connect(text_, &QLineEdit::textEdited, this, [cache = session.cache()] { cache->traces.clear(); });

    const auto changeActive = [this](const Json& changes) { change(active(), changes); };
    connect(heads_, &HeadsCard::chosen, this, changeActive);
    connect(predictions_, &PredictionCard::chosen, this, changeActive);
    connect(heads_, &HeadsCard::sortChosen, this, [this](const std::string& sort) { choose("sort", sort); });
    for (size_t i = 0; i < maps_.size(); ++i) {
        connect(maps_.at(i), &WeightsCard::chosen, this, [this, i](const Json& cell, int queryAt, int keyAt) {
            const std::vector<Run> runs = shownRuns();
            if (i >= runs.size()) return;
            // The other run's map follows by the place in the text, since its tokens may differ.
            Json own = Json::object();
            for (const Run& run : runs)
                own[run.id] = run.id == runs[i].id ? cell : Json{{"query", nullptr}, {"key", nullptr}};
            patch({{"active", i}, {"of", own}, {"query-at", queryAt}, {"key-at", keyAt}});
        });
    }
}

QWidget* AttentionPage::makeControls() {
    scope_->button(1)->setToolTip("The mean over the heads of the chosen layer");
    scope_->button(2)->setToolTip(
        "Attention rollout: the product over layers, up to this one, of ½ mean attention + ½ identity");
    unit_->button(1)->setToolTip("A word's subword tokens are summed as keys, and averaged as queries");
    QWidget* toggles =
        wrapLayout(makeRow({toggleFor("hide-special", "Hide specials",
                                      "Leave out special tokens such as [CLS], and report the weight that they get"),
                            toggleFor("fit", "Fit colours", "End the scale at the greatest weight instead of at 1")},
                           6));
    return wrapLayout(makeFlow({figure_, scope_, nullptr, unit_, toggles}, 20));
}

void AttentionPage::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile()) event->acceptProposedAction();
}

void AttentionPage::dropEvent(QDropEvent* event) {
    patch({{"tab", "picture"},
           {"picture", event->mimeData()->urls().value(0).toLocalFile().toStdString()},
           {"at", nullptr}});
}

bool AttentionPage::fits(const Run& run) const {
    return tab_->current() == "text" && signatureOf<AttentionQuery>().accepts(run) && !run.weights.empty();
}

std::vector<Run> AttentionPage::shownRuns() const {
    std::vector<Run> runs = chosenOrNewest();
    runs.resize(std::min(runs.size(), maps_.size()));
    return runs;
}

std::optional<Offer> AttentionPage::offer() const {
    const Run first = shownRuns().at(0);
    Offer offered = besideShownRuns(hasCapability(first, CausalLm::capability) ? gptOffer() : bertOffer());
    offered.view.runs = {first.id};
    return offered;
}

void AttentionPage::pickRun(const std::string& id) {
    edit([&, runs = view().runs](ViewState& view) {
        view.runs = runs;
        if (std::erase(view.runs, id) == 0 || view.runs.empty()) view.runs.push_back(id);
        if (view.runs.size() > maps_.size()) view.runs.erase(view.runs.begin() + 1);
        view.choices["active"] = 0;  // the other cards stay with the model that they were showing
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
    Inquiry asked = inquiry();
    // Both examples are about the word “it”, so that is the query until the user chooses another.
    if (const QString example = asked.runs.empty() ? "" : exampleFor(asked.runs.front());
        trimmed(asked.text).empty() && example.contains(" it "))
        asked.choices.emplace("query-at", example.section(" it ", 0, 0).remove(' ').size());
    for (const Run& run : asked.runs) {
        Words texts = unlessBlank(asked.choice("second"));
        texts.insert(texts.begin(),
                     trimmed(asked.text).empty()
                         ? exampleFor(hasCapability(run, Translator::capability) ? run : asked.runs.front())
                         : asked.text);
        all.emplace_back(asked, run, texts, valueOr(own, run.id, valueOr(own, run.name, Json())));
    }
    return all;
}

void AttentionPage::refresh() {
    const std::vector<Scene> shown = scenes();
    const bool pictured = tab_->current() == "picture";
    empty_->setVisible(shown.empty() && !pictured);
    for (QWidget* part : {body_, texts_}) part->setVisible(!shown.empty());
    picture_->setVisible(pictured);
    if (pictured) picture_->ask(inquiry());
    if (shown.empty()) return;
    text_->setPlaceholderText(exampleFor(shown[0].run));
    const bool alone = shown.size() == 1;
    maps_[1]->setVisible(!alone);
    inspector_->showChosen();
    for (size_t i = 0; i < shown.size(); ++i)
        maps_.at(i)->showScene(shown[i], {figure_->current(), choice("fit", false), alone});
    heads_->showScene(shown[active()], choice<std::string>("sort", ""), !alone);
    cell_->showScene(shown[active()]);
    output_->showScene(shown[active()]);
    predictions_->showScene(shown[active()]);
}

}  // namespace lexiscope

#include "views/pages/words/words_page.h"

#include "core/queries/words/analogy.h"
#include "core/queries/words/ngrams.h"
#include "core/queries/words/scores.h"
#include "core/queries/words/senses.h"
#include "core/runs/run_report.h"
#include "views/pages/offers.h"
#include "views/pages/words/association_panel.h"
#include "views/pages/words/counts_panel.h"
#include "views/pages/words/differences_panel.h"
#include "views/pages/words/explore_panel.h"
#include "views/pages/words/grams_panel.h"
#include "views/pages/words/list_panel.h"
#include "views/pages/words/ratios_panel.h"
#include "views/pages/words/scores_panel.h"
#include "views/pages/words/senses_panel.h"
#include "views/pages/words/update_panel.h"

namespace lexiscope {
namespace {

template <typename SomePanel>
Panel* newPanel() {
    return new SomePanel;
}

}  // namespace

WordsPage::WordsPage(Session& session)
    : Page(session, "words", "Words", "Which words are close, and which directions carry meaning?"),
      firstRun_(makeCombo("First run", [this](const std::string& id) {
          edit([&, runs = view().runs](ViewState& view) {
              view.runs = runs;
              std::ranges::stable_partition(view.runs, [&](const std::string& other) { return other == id; });
          });
      })) {
    query_->setToolTip("End with “= queen” to see that word's rank. Put quotes around a word that has a sign in it.");
    firstRun_->setMinimumContentsLength(14);
    firstRun_->setToolTip("The run on the map, and on every card that shows only one run");
    empty_ =
        offerCard(session, "There are no word vectors yet",
                  "Train some on the built-in dictionary in seconds, or import word2vec, GloVe or fastText vectors.",
                  vectorsOffer());
    const Offer counts{"Count co-occurrences",
                       {.model = "ppmi", .sources = {{"train", "builtin:sentences"}}},
                       {"words", {}, "", {{"tab", "inside"}}}};
    noInsideView_ = offerCard(
        session, "This model has no view of its inside",
        "TF-IDF, PPMI, LSA, skip-gram, CBOW, GloVe, fastText, Charagram and multi-sense runs show their workings here.",
        counts);
    waiting_->showMessage("Waiting for the first snapshot…");

    QHBoxLayout* fields = makeRow({{query_, 1}, {inside_, 1}, {list_, 1}, {word_, 1}, firstRun_});
    controls_ = wrapLayout(makeColumn({fields, makeFlow({tab_, nullptr, method_, queryWords_}, 12), status_}, 10));
    setLayout(makeColumn({controls_, {empty_, 1}, {waiting_, 1}, {noInsideView_, 1}}, 12));
    declareTabs();

    connect(query_, &QLineEdit::textEdited, this, [this] {
        if (tab_->current() != "explore") choose("tab", "explore");
    });
    // Positions chosen in the previous text do not apply to the new one.
    connect(inside_, &QLineEdit::textEdited, this, [this] {
        patch({{"row", nullptr}, {"column", nullptr}, {"place", nullptr}, {"pair", nullptr}});
    });
}

void WordsPage::declareTabs() {
    const QString sum = "A word, a sum like king − man + woman, or man : king :: woman : ?";
    tabs_ = std::vector<Tab>{
        {"explore", signatureOf<Analogy>(), query_, sum, [this] { return new ExplorePanel(session()); }},
        {"inside", signatureOf<CountExcerpt>(), inside_, "Words whose rows to show", newPanel<CountsPanel>},
        {"inside", signatureOf<UpdateSteps>(), inside_, "A sentence, or a word for which to find one",
         newPanel<UpdatePanel>},
        {"inside", signatureOf<CountRatios>(), inside_, "Two words, such as ice steam, and then any probe words",
         newPanel<RatiosPanel>},
        {"inside", signatureOf<NgramContributions>(), inside_, "Any word, even one that was never seen",
         newPanel<GramsPanel>},
        {"inside", signatureOf<WordSenses>(), inside_, "A word with several meanings", newPanel<SensesPanel>},
        {"list", signatureOf<Similarity>(), list_,
         "Words such as breakfast, cereal, dinner, lunch; or Shift and a drag on the map", newPanel<ListPanel>},
        {"differences", signatureOf<SpaceDiff>(), word_, "A word to look at in both runs",
         [this] { return new DifferencesPanel(session()); }},
        {"scores", signatureOf<ScoreTable>(), query_, sum, [this] { return new ScoresPanel(session().folder()); }},
        {"associations", signatureOf<Weat>(), nullptr, {}, newPanel<AssociationPanel>}};
}

bool WordsPage::fits(const Run& run) const {
    return hasCapability(run, WordVectors::capability) && (run.isActive() || !run.weights.empty());
}

void WordsPage::setQuery(const std::string& text) {
    edit([&](ViewState& view) {
        view.text = text;
        view.choices.erase("tab");
    });
}

void WordsPage::refresh() {
    const std::vector<Run> runs = shownRuns();
    Inquiry asked = inquiry();
    std::erase_if(asked.runs, [](const Run& run) { return run.weights.empty(); });
    asked.given = {{"method", method_->current()},
                   {"keep-query-words", queryWords_->current() == "keep"},
                   {"epoch", std::max(-1.0, choice("epoch", -1.0))}};
    empty_->setVisible(runs.empty());
    controls_->setVisible(!runs.empty());
    waiting_->setVisible(!runs.empty() && asked.runs.empty());
    showStatus(runs);
    completer_->setInquiry(asked);
    std::vector<Option> names;
    names.reserve(asked.runs.size());
    for (const Run& run : asked.runs) names.push_back({run.id, qString(run.name)});
    showOptions(firstRun_, names, {});
    firstRun_->setVisible(names.size() > 1);
    showTab(asked);
}

void WordsPage::showTab(const Inquiry& asked) {
    const auto tab = std::ranges::find_if(tabs_, [&](const Tab& each) {
        return each.name == tab_->current() && (asked.runs.empty() || each.query.accepts(asked.runs.front()));
    });
    const bool found = tab != tabs_.end();
    QLineEdit* field = found ? tab->field : inside_;
    const bool wasTyping = hasFocus();  // asked before the focus proxy changes
    for (QLineEdit* each : {query_, inside_, list_, word_}) each->setVisible(each == field);
    setFocusProxy(field);
    if (field != nullptr) {
        field->setPlaceholderText(found ? tab->prompt : "");
        field->setEnabled(found);
        if (wasTyping) field->setFocus();
    }
    for (Chips* chips : {method_, queryWords_}) chips->setVisible(field == query_);
    noInsideView_->setVisible(!found);

    if (found && tab->panel == nullptr) {
        tab->panel = tab->make();
        static_cast<QVBoxLayout*>(layout())->addWidget(tab->panel, 1);
        connect(tab->panel, &Panel::chosen, this, &WordsPage::patch);
        connect(tab->panel, &Panel::queryPicked, this, &WordsPage::setQuery);
    }
    const Panel* shown = found && !asked.runs.empty() ? tab->panel : nullptr;
    for (const Tab& each : tabs_) {
        if (each.panel != nullptr) each.panel->setVisible(each.panel == shown);
    }
    if (shown != nullptr) tab->panel->ask(asked);
}

void WordsPage::showStatus(const std::vector<Run>& runs) {
    std::vector<std::string> lines;
    for (const Run& run : runs) {
        if (run.status != Status::Finished) {
            lines.push_back(fmt::format("{} is not finished ({}), so this is its latest snapshot.", inQuotes(run.name),
                                        runHeadline(run)));
        }
        if (!run.warnings.empty()) lines.push_back(run.name + ": " + join(run.warnings, " "));
    }
    showText(status_, qString(join(lines, "\n")));
}

}  // namespace lexiscope

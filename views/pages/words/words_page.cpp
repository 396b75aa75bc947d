#include "views/pages/words/words_page.h"

#include "core/runs/run_report.h"
#include "views/pages/starter.h"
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

Offer countsOffer() {
    return {"Count words near words",
            {.model = "ppmi", .sources = {{"train", "builtin:sentences"}}},
            {"words", {}, "", {{"tab", "inside"}}}};
}

template <typename Panel>
WordsPanel* makePanel() {
    return new Panel;
}

}  // namespace

WordsPage::WordsPage(Session& session)
    : Page(session, "words", "Words", "Which words are close, and which directions carry meaning?"),
      query_(fieldForText("Query", {}, "query")),
      inside_(fieldFor("inside", "Words to look inside", {}, "query")),
      list_(fieldFor("list", "Words of the list", {}, "query")),
      word_(fieldFor("word", "Word to compare", {}, "query")),
      completer_(new WordCompleter(query_)),
      method_(chipsFor("method", "Method",
                       {{methodName(Method::CosAdd), "3CosAdd"}, {methodName(Method::CosMul), "3CosMul"}})),
      queryWords_(
          chipsFor("query-words", "Query words", {{"leave-out", "Leave out the query words"}, {"keep", "Keep them"}})),
      tab_(chipsFor("tab", "Show",
                    {{"explore", "Explore"},
                     {"inside", "Inside"},
                     {"list", "Word list"},
                     {"differences", "Differences"},
                     {"scores", "Scores"}})),
      firstRun_(makeCombo("First run", [this](const std::string& id) {
          edit([&, runs = view().runs](ViewState& view) {
              view.runs = runs;
              std::ranges::stable_partition(view.runs, [&](const std::string& other) { return other == id; });
          });
      })) {
    query_->setToolTip("End with “= queen” to see that word's rank. Put quotes around a word that has a sign in it.");
    firstRun_->setToolTip("The run on the map, and in whatever else shows one run");
    empty_->setCaption(
        "Train some on the built-in dictionary in seconds, or import word2vec, GloVe or fastText vectors.");
    empty_->addBelow(new Starter(session, vectorsOffer()));
    opaque_->setCaption(
        "TF-IDF, PPMI, LSA, skip-gram, CBOW, GloVe, fastText, Charagram and multi-sense runs show their workings "
        "here.");
    opaque_->addBelow(new Starter(session, countsOffer()));
    for (Card* card : {empty_, opaque_}) card->addBelow(new QWidget, 1);
    waiting_->showMessage("Waiting for the first snapshot…");

    QHBoxLayout* fields = makeRow({query_, inside_, list_, word_, firstRun_});
    for (int i = 0; i < 4; ++i) fields->setStretch(i, 1);
    auto* top = new QVBoxLayout;
    top->setSpacing(10);
    top->addLayout(fields);
    top->addLayout(makeRow({method_, queryWords_, nullptr, tab_}, 22));
    top->addWidget(status_);
    controls_ = wrapLayout(top);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(12);
    column->addWidget(controls_);
    for (Card* body : {empty_, waiting_, opaque_}) column->addWidget(body, 1);
    declareTabs();

    connect(query_, &QLineEdit::textEdited, this, [this] {
        if (tab_->current() != "explore") choose("tab", "explore");
    });
    // Places in the last text mean nothing in the next.
    connect(inside_, &QLineEdit::textEdited, this, [this] {
        patch({{"row", nullptr}, {"column", nullptr}, {"place", nullptr}, {"pair", nullptr}});
    });
}

void WordsPage::declareTabs() {
    const QString sum = "A word, a sum like king − man + woman, or man : king :: woman : ?";
    constexpr std::string_view any = WordVectors::capability;
    tabs_ = {{"explore", any, query_, sum, makePanel<ExplorePanel>},
             {"inside", Counted::capability, inside_, "Words whose rows to show", makePanel<CountsPanel>},
             {"inside", Stepwise::capability, inside_, "A sentence, or a word for which to find one",
              makePanel<UpdatePanel>},
             {"inside", CountFit::capability, inside_, "Two words, such as ice steam, and then any probe words",
              makePanel<RatiosPanel>},
             {"inside", Subwords::capability, inside_, "Any word, even one that was never seen", makePanel<GramsPanel>},
             {"inside", Senses::capability, inside_, "A word with several meanings", makePanel<SensesPanel>},
             {"list", any, list_, "Words such as breakfast, cereal, dinner, lunch; or Shift and a drag on the map",
              makePanel<ListPanel>},
             {"differences", any, word_, "A word to look at in both runs",
              [this] { return new DifferencesPanel(session()); }},
             {"scores", any, query_, sum, [this] { return new ScoresPanel(session().folder()); }}};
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

Inquiry WordsPage::inquiry() const {
    Inquiry asked{.cache = session().cache(),
                  .runs = shownRuns(),
                  .text = state().text,
                  .options = {30, methodNamed(method_->current()), queryWords_->current() == "keep"},
                  .choices = state().choices};
    std::erase_if(asked.runs, [](const Run& run) { return run.weights.empty(); });
    if (const double epoch = choice("epoch", -1.0); epoch >= 0) asked.epoch = epoch;
    return asked;
}

void WordsPage::refresh() {
    const std::vector<Run> runs = shownRuns();
    const Inquiry asked = inquiry();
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
        return each.name == tab_->current() &&
               (asked.runs.empty() || hasCapability(asked.runs.front(), each.capability));
    });
    const bool found = tab != tabs_.end();
    QLineEdit* field = found ? tab->field : inside_;
    const bool wasTyping = hasFocus();  // which asks the field that is still the proxy
    for (QLineEdit* each : {query_, inside_, list_, word_}) each->setVisible(each == field);
    field->setPlaceholderText(found ? tab->prompt : "");
    field->setEnabled(found);
    setFocusProxy(field);
    if (wasTyping) field->setFocus();
    for (Chips* chips : {method_, queryWords_}) chips->setVisible(field == query_);
    opaque_->setVisible(!found);

    if (found && tab->panel == nullptr) {
        tab->panel = tab->make();
        static_cast<QVBoxLayout*>(layout())->addWidget(tab->panel, 1);
        connect(tab->panel, &WordsPanel::chosen, this, [this](const Json& changes) { patch(changes); });
        connect(tab->panel, &WordsPanel::queryPicked, this, &WordsPage::setQuery);
    }
    shown_ = found && !asked.runs.empty() ? tab->panel : nullptr;
    for (const Tab& each : tabs_) {
        if (each.panel != nullptr) each.panel->setVisible(each.panel == shown_);
    }
    if (shown_ != nullptr) tab->panel->ask(asked);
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

std::vector<std::string> WordsPage::commands() const {
    const Inquiry asked = inquiry();
    return shown_ != nullptr && !asked.runs.empty() ? shown_->commands(asked) : std::vector<std::string>();
}

}  // namespace lexiscope

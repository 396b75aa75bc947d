#include "views/pages/inside/inside_page.h"

#include "core/api/causal_lm.h"
#include "core/api/labeller.h"
#include "core/api/masked_lm.h"
#include "core/queries/inside/attribute.h"
#include "core/queries/inside/patch.h"
#include "core/queries/inside/saliency.h"
#include "views/pages/inside/finder_panel.h"
#include "views/pages/inside/pass_panel.h"

namespace lexiscope {
namespace {

/// A question that suits a run, for as long as the user has typed none.
struct InsideExample {
    std::string text;
    std::string corrupted;
    std::string answer;
    std::string versus;
};

InsideExample insideExampleFor(const Session& session, const Run& run) {
    if (hasCapability(run, Labeller::capability))
        return {"a small and lovely bird that sings at night", "a small and ugly bird that screams at night"};
    if (run.corpora.contains("train") && listedSource(session, run.corpora.at("train")) == "builtin:repeats")
        return {"ba ko mi tu ne so la ba ko mi", "ba ko mi ze ne so la ba ko mi", "tu", "ze"};
    if (run.model == "imported-gpt")
        return {"When Mary and John went to the store, John gave a drink to",
                "When Mary and John went to the store, Mary gave a drink to", "Mary", "John"};
    if (hasCapability(run, MaskedLm::capability))
        return {"He said that they [MASK] in the city.", "He said that it [MASK] in the city.", "were", "was"};
    return {"He said that they", "He said that it", "were", "was"};
}

}  // namespace

std::vector<InsidePage::Tab> InsidePage::makeTabs() {
    return {{{"pass", "Forward pass"}, signatureOf<PassTrace>(), new PassPanel, {text_}},
            {{"attribution", "Attribution"},
             signatureOf<LogitAttribution>(),
             new AttributionPanel,
             {text_, answer_, versus_}},
            {{"patching", "Patching"},
             signatureOf<ActivationPatching>(),
             new PatchingPanel,
             {text_, corrupted_, answer_, versus_}},
            {{"heads", "Head finder"}, signatureOf<HeadFinder>(), new FinderPanel(session()), {}},
            {{"input", "Input attribution"}, signatureOf<Saliency>(), new SaliencyPanel, {text_, answer_}}};
}

InsidePage::InsidePage(Session& session)
    : Page(session, "inside", "Inside", "What happens to the numbers, and which part caused the answer?"),
      empty_(offerCard(session, "There is no network to look into yet",
                       "Train a two-layer GPT to repeat random syllables, and watch an induction head form. It takes "
                       "under a minute.",
                       inductionOffer())) {
    std::vector<Option> options;
    std::ranges::transform(tabs_, std::back_inserter(options), &Tab::option);
    tab_ = chipsFor("tab", "Show", options);
    answer_->setToolTip("The token or class to explain");
    versus_->setToolTip("Another token or class, whose logit is subtracted from the answer's");
    corrupted_->setToolTip("The same text with a word changed, so that the answer changes");
    const auto labelled = [this](const QString& name, QLineEdit* field) {
        return labelled_[field] = wrapLayout(makeRow({makeLabel(name, "caption"), {field, 1}}, 6));
    };
    QVBoxLayout* column =
        makeColumn({tab_,
                    makeRow({{text_, 4}, {labelled("Answer", answer_), 1}, {labelled("versus", versus_), 1}}, 10),
                    labelled("Corrupted text", corrupted_),
                    {empty_, 1}},
                   8);
    setLayout(column);
    for (const Tab& each : tabs_) {
        column->addWidget(each.panel, 1);
        connect(each.panel, &Panel::chosen, this, &InsidePage::patch);
    }
}

const InsidePage::Tab& InsidePage::currentTab() const {
    return *std::ranges::find(tabs_, tab_->current(), [](const Tab& each) { return each.option.value; });
}

bool InsidePage::fits(const Run& run) const {
    return !run.weights.empty() && !run.isCompanion() && currentTab().query.accepts(run);
}

std::vector<Run> InsidePage::shownRuns() const {
    std::vector<Run> runs = Page::shownRuns();
    if (runs.empty())
        return oneFittingRun([](const Run& run) {
            return run.status == Status::Finished && hasCapability(run, Patchable::capability) &&
                   hasCapability(run, CausalLm::capability);
        });
    runs.resize(1);
    return runs;
}

void InsidePage::pickRun(const std::string& id) {
    edit([&](ViewState& view) { view.runs = {id}; });
}

void InsidePage::refresh() {
    Inquiry asked = inquiry();
    const Tab& current = currentTab();
    const bool bare = asked.runs.empty();
    empty_->setVisible(bare);
    for (const Tab& each : tabs_) each.panel->setVisible(!bare && &each == &current);
    for (QLineEdit* field : {text_, corrupted_, answer_, versus_}) {
        const bool used = !bare && std::ranges::count(current.fields, field) > 0;
        field->setVisible(used);
        if (labelled_.contains(field)) labelled_.at(field)->setVisible(used);
    }
    if (bare) return;
    const InsideExample example =
        trimmed(asked.text).empty() ? insideExampleFor(session(), asked.runs.front()) : InsideExample{asked.text};
    const bool typedAnswer = !asked.choice("answer").empty();
    const auto fill = [&](QLineEdit* field, const char* key, const std::string& value, const QString& prompt) {
        field->setPlaceholderText(value.empty() ? prompt : qString(value));
        if (asked.choice(key).empty()) asked.choices[key] = value;
    };
    asked.text = example.text;
    text_->setPlaceholderText(qString(example.text));
    fill(corrupted_, "corrupted", example.corrupted, "The same text with a word changed");
    fill(answer_, "answer", example.answer, "likeliest");
    fill(versus_, "versus", typedAnswer ? "" : example.versus, "nothing");
    current.panel->ask(asked);
}

}  // namespace lexiscope

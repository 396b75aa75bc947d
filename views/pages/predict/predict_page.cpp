#include "views/pages/predict/predict_page.h"

#include "core/analysis/generation.h"
#include "core/jobs/command_line.h"
#include "views/pages/starter.h"

namespace lexiscope {

PredictPage::PredictPage(Session& session)
    : Page(session, "predict", "Predict", "What does a model expect next, and why?"),
      text_(fieldForText("Text", "The start of a sentence", "query")),
      tab_(chipsFor("tab", "Show", {{"next", "Next token"}, {"generate", "Generate"}, {"rescore", "Rescore"}})) {
    empty_->setCaption("Count n-grams of four lengths in the built-in sentences. It takes seconds.");
    empty_->addBelow(new Starter(session, countingOffer("predict")));
    empty_->addBelow(new QWidget, 1);
    auto* top = new QVBoxLayout;
    top->setSpacing(10);
    top->addWidget(text_);
    top->addWidget(tab_);
    controls_ = wrapLayout(top);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(12);
    column->addWidget(controls_);
    for (QWidget* body : std::initializer_list<QWidget*>{next_, generate_, rescore_, empty_})
        column->addWidget(body, 1);

    connect(next_, &NextPanel::alphaChosen, this, [this](double alpha) { choose("alpha", alpha); });
    connect(next_, &NextPanel::focusChosen, this, [this](const NextPanel::Focus& focus) {
        choose("focus", {{"run", focus.run}, {"token", focus.token}, {"word", focus.word}});
    });
    connect(generate_, &GeneratePanel::settingChosen, this,
            [this](const std::string& name, const std::string& text) { choose(name, text); });
    connect(rescore_, &RescorePanel::chosen, this, [this](const std::string& key, const Json& value) {
        edit([&](ViewState& view) {
            if (key == "nbest") view.choices.erase("references");
            view.choices[key] = value;
        });
    });
}

bool PredictPage::fits(const Run& run) const {
    return hasCapability(run, CausalLm::capability) && !run.newestWeights.empty();
}

Prompt PredictPage::prompt() const {
    return {session().library(), shownRuns(), state().text, choice("alpha", 0.0)};
}

Json PredictPage::sampling() const {
    return declaredAmong(generationDeclaration(), state().choices);
}

void PredictPage::refresh() {
    const Prompt asked = prompt();
    const std::string tab = asked.runs.empty() ? "" : tab_->current();
    empty_->setVisible(asked.runs.empty());
    controls_->setVisible(!asked.runs.empty());
    next_->setVisible(tab == "next");
    generate_->setVisible(tab == "generate");
    rescore_->setVisible(tab == "rescore");
    text_->setPlaceholderText(tab == "rescore" ? qString(join(RescorePanel::candidatesIn({}), " | "))
                                               : "The start of a sentence");

    const Json focus = choice("focus", Json());
    if (tab == "next")
        next_->ask(asked, {valueOr<size_t>(focus, "run", 0), valueOr(focus, "token", -1),
                           valueOr<std::string>(focus, "word", "")});
    if (tab == "generate") generate_->ask(asked, sampling());
    if (tab == "rescore")
        rescore_->ask(asked, choice<std::string>("nbest", ""), choice<std::string>("references", ""),
                      choice("weight", 0.5));
}

std::vector<std::string> PredictPage::commands() const {
    const Prompt asked = prompt();
    std::vector<std::string> lines;
    for (const Run& run : asked.runs) {
        std::vector<std::string> arguments{run.id.substr(0, 8), asked.text};
        Json options = Json::object();
        if (tab_->current() == "rescore") {
            options["weight"] = choice("weight", 0.5);
            for (const char* key : {"nbest", "references"}) {
                if (const auto path = choice<std::string>(key, ""); !path.empty()) options[key] = path;
            }
            arguments.pop_back();
            if (!options.contains("nbest"))
                std::ranges::copy(RescorePanel::candidatesIn(asked.text), std::back_inserter(arguments));
            return {commandLine(session().folder(), "rescore", arguments, options)};
        }
        if (asked.alpha > 0 && run.settings.value("smoothing", "").starts_with("add-")) options["alpha"] = asked.alpha;
        if (tab_->current() == "generate") options.update(sampling());
        lines.push_back(commandLine(session().folder(), tab_->current() == "generate" ? "generate" : "predict",
                                    arguments, options));
    }
    return lines;
}

}  // namespace lexiscope

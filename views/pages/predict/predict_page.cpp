#include "views/pages/predict/predict_page.h"

#include "core/runs/command_line.h"
#include "views/pages/starter.h"

namespace lexiscope {

PredictPage::PredictPage(Session& session)
    : Page(session, "predict", "Predict", "What does a model expect next, and why?"),
      text_(fieldForText("Text", "The start of a sentence", "query")),
      tab_(chipsFor("tab", "Show",
                    {{"next", "Next token"},
                     {"generate", "Generate"},
                     {"rescore", "Rescore"},
                     {"gates", "Gates"},
                     {"pieces", "Pieces"}})) {
    const auto offer = [&](Card* card, const QString& caption, const Offer& what) {
        card->setCaption(caption);
        card->addBelow(new Starter(session, what));
        card->addBelow(new QWidget, 1);
    };
    offer(empty_, "Count n-grams of four lengths in the built-in sentences. It takes seconds.",
          countingOffer("predict"));
    offer(noGates_, "Train one on the built-in sentences, and watch its gates as it reads. It takes a minute.",
          lstmOffer());
    offer(noPieces_, "Learn pieces of words from the built-in sentences, and count their trigrams. It takes seconds.",
          piecesOffer());
    auto* top = new QVBoxLayout;
    top->setSpacing(10);
    top->addWidget(text_);
    top->addWidget(tab_);
    controls_ = wrapLayout(top);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(12);
    column->addWidget(controls_);
    for (QWidget* body :
         std::initializer_list<QWidget*>{next_, generate_, rescore_, gates_, pieces_, empty_, noGates_, noPieces_})
        column->addWidget(body, 1);

    connect(next_, &NextPanel::alphaChosen, this, [this](double alpha) { choose("alpha", alpha); });
    connect(next_, &NextPanel::focusChosen, this, [this](const NextPanel::Focus& focus) {
        choose("focus", {{"run", focus.run}, {"token", focus.token}, {"word", focus.word}});
    });
    connect(generate_, &GeneratePanel::settingChosen, this,
            [this](const std::string& name, const std::string& text) { choose(name, text); });
    connect(gates_, &GatesPanel::chosen, this, &PredictPage::choose);
    connect(pieces_, &PiecesPanel::wordChosen, this, [this](int word) { choose("word", word); });
    connect(rescore_, &RescorePanel::chosen, this, [this](const std::string& key, const Json& value) {
        edit([&](ViewState& view) {
            if (key == "nbest") view.choices.erase("references");
            view.choices[key] = value;
        });
    });
}

bool PredictPage::fits(const Run& run) const {
    if (tab_->current() == "gates" && !hasCapability(run, Gates::capability)) return false;
    if (tab_->current() == "pieces" && run.settings.value("tokenizer", "") != "bpe") return false;
    if (tab_->current() == "generate") return canGenerate(run) && !run.weights.empty();
    const bool fills = tab_->current() == "next" && hasCapability(run, MaskedLm::capability);
    return (fills || hasCapability(run, CausalLm::capability)) && !run.weights.empty();
}

bool PredictPage::looksInside() const {
    return tab_->current() == "gates" || tab_->current() == "pieces";
}

std::vector<Run> PredictPage::shownRuns() const {
    std::vector<Run> runs = chosenOrNewest();
    if (looksInside() && !runs.empty()) runs.resize(1);
    return runs;
}

void PredictPage::pickRun(const std::string& id) {
    looksInside() ? edit([&](ViewState& view) { view.runs = {id}; }) : toggleRun(id);
}

Prompt PredictPage::prompt() const {
    return {session().cache(), shownRuns(), state().text, choice("alpha", 0.0)};
}

void PredictPage::refresh() {
    const Prompt asked = prompt();
    const std::string tab = asked.runs.empty() ? "" : tab_->current();
    empty_->setVisible(asked.runs.empty() && !looksInside());
    noGates_->setVisible(asked.runs.empty() && tab_->current() == "gates");
    noPieces_->setVisible(asked.runs.empty() && tab_->current() == "pieces");
    controls_->setVisible(empty_->isHidden() || tab_->current() != "next");
    gates_->setVisible(tab == "gates");
    pieces_->setVisible(tab == "pieces");
    next_->setVisible(tab == "next");
    generate_->setVisible(tab == "generate");
    rescore_->setVisible(tab == "rescore");
    text_->setPlaceholderText(tab == "rescore" ? qString(join(RescorePanel::candidatesIn({}), " | "))
                                               : "The start of a sentence");

    const Json focus = choice("focus", Json());
    if (tab == "next")
        next_->ask(asked, {valueOr<size_t>(focus, "run", 0), valueOr(focus, "token", -1),
                           valueOr<std::string>(focus, "word", "")});
    if (tab == "gates") gates_->ask(asked, state().choices);
    if (tab == "pieces") pieces_->ask(asked, choice("word", -1));
    if (tab == "generate") generate_->ask(asked, state().choices);
    if (tab == "rescore")
        rescore_->ask(asked, choice<std::string>("nbest", ""), choice<std::string>("references", ""),
                      choice("weight", 0.5));
}

std::vector<std::string> PredictPage::commands() const {
    const Prompt asked = prompt();
    std::vector<std::string> lines;
    for (const Run& run : asked.runs) {
        std::vector<std::string> arguments{run.id.substr(0, 8),
                                           hasCapability(run, MaskedLm::capability) ? asked.withMask() : asked.text};
        Json options = Json::object();
        if (tab_->current() == "pieces")
            return {commandLine(session().folder(), "tokenize", arguments, {{"explain", true}})};
        if (tab_->current() == "gates")
            return {commandLine(session().folder(), "gates", arguments,
                                {{"layer", choice("layer", 1)}, {"unit", choice("unit", 0)}})};
        if (asked.alphaFor(run) > 0) options["alpha"] = asked.alpha;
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

        if (tab_->current() == "generate") {
            const DecodeRequest request = generate_->requestFor(asked, run, state().choices);
            arguments.back() = asked.text;
            options.update(request.given);
            if (request.draft) options["draft"] = request.draft->id.substr(0, 8);
            if (request.judge) options["judge"] = request.judge->id.substr(0, 8);
        }
        lines.push_back(commandLine(session().folder(), tab_->current() == "generate" ? "generate" : "predict",
                                    arguments, options));
    }
    return lines;
}

}  // namespace lexiscope

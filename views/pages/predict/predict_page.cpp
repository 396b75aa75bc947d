#include "views/pages/predict/predict_page.h"

#include "core/queries/language/tokenize.h"
#include "core/runs/chat_models.h"
#include "views/pages/offers.h"
#include "views/pages/predict/chat_panel.h"
#include "views/pages/predict/gates_panel.h"
#include "views/pages/predict/generate_panel.h"
#include "views/pages/predict/next_panel.h"
#include "views/pages/predict/pieces_panel.h"
#include "views/pages/predict/rescore_panel.h"
#include "views/pages/predict/surprisal_panel.h"
#include "views/pages/predict/table_panel.h"

namespace lexiscope {

std::vector<PredictPage::Tab> PredictPage::makeTabs() {
    const auto accepted = [](const Signature& query) { return std::bind_front(&Signature::accepts, &query); };
    Card* ngrams = offerCard(session(), "There is no language model yet",
                             "Count n-grams of four lengths in the built-in sentences. It takes seconds.",
                             countingOffer("predict"));
    Offer tables = countingOffer("predict");
    tables.request.varied = {"order=2,3"};
    tables.view.choices["tab"] = "table";
    Card* counting = offerCard(session(), "There is no n-gram model yet",
                               "Count bigrams and trigrams in the built-in sentences, which takes seconds. For a few "
                               "lines of your own, use the whiteboard on the Data page.",
                               tables);
    Card* lstm = offerCard(session(), "There is no LSTM yet",
                           "Train one on the built-in sentences, and watch its gates as it reads. It takes a minute.",
                           lstmOffer());
    Card* bytePairs = offerCard(
        session(), "No run has subword tokens yet",
        "Learn subword tokens from the built-in sentences, and count their trigrams. It takes seconds.", piecesOffer());
    const auto chats = [folder = session().folder()](const Run& run) { return hasChatTemplate(folder, run); };
    return {{{"next", "Next token"}, new NextPanel, accepted(signatureOf<NextTokens>()), ngrams},
            {{"surprisal", "Surprisal"}, new SurprisalPanel, accepted(signatureOf<Surprisal>()), ngrams},
            {{"table", "N-gram table"}, new TablePanel, accepted(signatureOf<NgramTable>()), counting, true},
            {{"generate", "Generate"}, new GeneratePanel(session()), accepted(signatureOf<Decoded>()), ngrams},
            {{"chat", "Chat"}, new ChatPanel(session()), chats, chatOfferCard(session()), true},
            {{"rescore", "Rescore"}, new RescorePanel, accepted(signatureOf<Rescoring>()), ngrams},
            {{"gates", "Gates"}, new GatesPanel, accepted(signatureOf<GateReading>()), lstm, true},
            {{"pieces", "Subwords"}, new PiecesPanel, usesBytePairs, bytePairs, true}};
}

PredictPage::PredictPage(Session& session)
    : Page(session, "predict", "Predict", "What does a model predict next, and why?") {
    std::vector<Option> options;
    std::ranges::transform(tabs_, std::back_inserter(options), &Tab::option);
    tab_ = chipsFor("tab", "Show", options);
    controls_ = wrapLayout(makeColumn({text_, tab_}, 10));
    QVBoxLayout* column = makeColumn({controls_}, 12);
    setLayout(column);
    for (const Tab& each : tabs_) {
        column->addWidget(each.panel, 1);
        if (column->indexOf(each.offer) < 0) column->addWidget(each.offer, 1);
        connect(each.panel, &Panel::chosen, this, &PredictPage::patch);
        connect(each.panel, &Panel::queryPicked, this,
                [this](const std::string& text) { edit([&](ViewState& view) { view.text = text; }); });
    }
    if (const std::vector<Run> runs = shownRuns(); !runs.empty() && runs.front().isStarter())
        edit([](ViewState& view) { view.text = "The river flows into the Atlantic"; });
}

const PredictPage::Tab& PredictPage::currentTab() const {
    return *std::ranges::find(tabs_, tab_->current(), [](const Tab& each) { return each.option.value; });
}

std::vector<Run> PredictPage::shownRuns() const {
    std::vector<Run> runs = chosenOrNewest();
    if (currentTab().oneRun && !runs.empty()) runs.resize(1);
    return runs;
}

void PredictPage::pickRun(const std::string& id) {
    currentTab().oneRun ? edit([&](ViewState& view) { view.runs = {id}; }) : toggleRun(id);
}

void PredictPage::refresh() {
    const Inquiry asked = inquiry();
    const Tab& current = currentTab();
    const bool bare = asked.runs.empty();
    for (const Tab& each : tabs_) {
        each.panel->setVisible(!bare && &each == &current);
        each.offer->setVisible(bare && each.offer == current.offer);
    }
    controls_->setVisible(!bare || &current != tabs_.data());
    text_->setPlaceholderText(tab_->current() == "rescore" ? qString(join(RescorePanel::candidatesIn({}), " | "))
                              : tab_->current() == "chat"  ? qString(ChatPanel::exampleMessage(asked))
                              : tab_->current() == "table" || tab_->current() == "surprisal"
                                  ? "A sentence"
                                  : "The start of a sentence");
    if (!bare) current.panel->ask(asked);
}

}  // namespace lexiscope

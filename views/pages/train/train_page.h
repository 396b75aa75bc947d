#pragma once

#include "views/pages/page.h"
#include "views/pages/query_card.h"
#include "views/pages/train/new_run_card.h"
#include "views/pages/train/runs_card.h"
#include "views/plots/curve_plot.h"
#include "views/widgets/card_deck.h"

namespace lexiscope {

class TrainPage : public Page {
public:
    explicit TrainPage(Session& session);
    std::vector<std::string> commands() const override;
    std::string caveat() const override { return {}; }
    /// Returns one run: the chosen one, or else one that is training, or else the newest.
    std::vector<Run> shownRuns() const override;
    void pickRun(const std::string& id) override;

private:
    void refresh() override;
    void showLoss(const Run& run);
    void showWatched(const Run& run);
    void duplicate(const Run& run);
    void showRequest(const RunRequest& request);
    /// Returns the run that is training, the newest if there are two, or null.
    const Run* training() const;

    NewRunCard* newRun_ = new NewRunCard(session());
    RunsCard* runs_ = new RunsCard(session());
    CurvePlot* loss_ = new CurvePlot;
    TableFigure* watched_ = new TableFigure(-1);
    Card* lossCard_ = new Card("Loss", loss_, Task::Stale::Finish);
    QueryCard* watchedCard_ = new QueryCard("Watched words", watched_, Task::Stale::Finish);
    CardDeck* progress_ = new CardDeck(chipsFor("watch", "Watch", {{"loss", "Loss"}, {"words", "Watched words"}}),
                                       {lossCard_, watchedCard_});
};

}  // namespace lexiscope

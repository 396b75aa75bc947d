#pragma once

#include "views/pages/page.h"
#include "views/pages/predict/gates_panel.h"
#include "views/pages/predict/generate_panel.h"
#include "views/pages/predict/next_panel.h"
#include "views/pages/predict/pieces_panel.h"
#include "views/pages/predict/rescore_panel.h"

namespace lexiscope {

class PredictPage : public Page {
public:
    explicit PredictPage(Session& session);
    std::vector<std::string> commands() const override;
    std::vector<Run> shownRuns() const override;
    void pickRun(const std::string& id) override;

private:
    bool fits(const Run& run) const override;
    void refresh() override;
    /// Whether the tab looks inside a single run.
    bool looksInside() const;
    Prompt prompt() const;

    QLineEdit* text_;
    Chips* tab_;
    QWidget* controls_;
    NextPanel* next_ = new NextPanel;
    GeneratePanel* generate_ = new GeneratePanel(session());
    RescorePanel* rescore_ = new RescorePanel;
    GatesPanel* gates_ = new GatesPanel;
    PiecesPanel* pieces_ = new PiecesPanel;
    Card* noGates_ = new Card("There is no LSTM yet");
    Card* noPieces_ = new Card("There is no run on byte pairs yet");
    Card* empty_ = new Card("There is no language model yet");
};

}  // namespace lexiscope

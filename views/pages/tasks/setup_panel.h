#pragma once

#include "views/pages/train/new_run_card.h"
#include "views/plots/curve_plot.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Shows the form for a fine-tuning run, beside the network's input tokens and the learning-rate schedule of each part.
class SetupPanel : public QWidget {
public:
    explicit SetupPanel(Session& session);

    NewRunCard& form() const { return *form_; }
    /// Turns the form's choices into a request. If they name no model, picks one that can fine-tune a run in the
    /// workspace.
    RunRequest requestOf(Json choices) const;

private:
    void present(const Estimate& estimate);

    Session& session_;
    NewRunCard* form_;
    TokenStrip* tokens_ = new TokenStrip;
    CurvePlot* rates_ = new CurvePlot;
    Card* input_ = new Card("What it reads", tokens_);
    Card* schedule_ = new Card("How fast each part learns", rates_);
};

/// Returns whether some model can fine-tune the run, now or once it has weights.
bool isTunable(const Run& run);

}  // namespace lexiscope

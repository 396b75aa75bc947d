#pragma once

#include "views/pages/train/new_run_card.h"
#include "views/plots/curve_plot.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// The form for a tuning run, beside what the network will read and how fast each part will learn.
class SetupPanel : public QWidget {
public:
    explicit SetupPanel(Session& session);

    NewRunCard& form() const { return *form_; }
    /// `choices` are the form's. Without a model among them, it takes one that has a base in the workspace.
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

/// Whether some model can tune the run, now or once it has weights.
bool isTunable(const Run& run);

}  // namespace lexiscope

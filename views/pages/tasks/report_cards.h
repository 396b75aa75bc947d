// The cards that compare a fine-tuned run with other runs on its task.
#pragma once

#include "core/queries/tasks/tuning.h"
#include "views/pages/background_action.h"
#include "views/pages/query_card.h"
#include "views/plots/curve_plot.h"

namespace lexiscope {

/// A plot of a TuningReport, with a button that queues the runs which it lacks.
class ReportCard : public QueryCard {
public:
    void showReport(const Inquiry& inquiry);

protected:
    using Requests = std::function<std::vector<RunRequest>(Workspace&, const Run&)>;

    ReportCard(Session& session, const QString& title, CurvePlot* figure = new CurvePlot);
    void enqueue(Requests requests);
    virtual void present(const TuningReport& report) = 0;

    CurvePlot* plot;
    Run subject;
    BackgroundAction* action;

private:
    Session& session_;
};

/// Plots score against the number of labelled examples, for training from scratch, a frozen base and fine-tuning.
class PretrainingCard : public ReportCard {
public:
    /// The fields hold the counts of labels and the number of seeds.
    PretrainingCard(Session& session, QLineEdit* counts, QLineEdit* seeds);

private:
    void present(const TuningReport& report) override;
};

/// Plots perplexity on the pretraining text during fine-tuning, to show catastrophic forgetting.
class ForgettingCard : public ReportCard {
public:
    explicit ForgettingCard(Session& session);

private:
    void present(const TuningReport& report) override;

    QPushButton* other_;
};

}  // namespace lexiscope

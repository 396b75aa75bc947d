#pragma once

#include <QSlider>

#include "core/queries/language/rescoring.h"
#include "views/pages/predict/prompt.h"
#include "views/plots/curve_plot.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Ranks typed candidates or n-best lists with the first run's help.
class RescorePanel : public QWidget {
    Q_OBJECT

public:
    RescorePanel();
    /// Without a file in `nbest`, the prompt's text holds the candidates.
    void ask(const Prompt& prompt, const std::string& nbest, const std::string& references, double weight);

    /// The candidates between "|" signs, or a worked example if there is no text.
    static std::vector<std::string> candidatesIn(const std::string& text);

Q_SIGNALS:
    /// The key is "nbest", "references" or "weight".
    void chosen(const std::string& key, const Json& value);

private:
    void showRanking();

    std::shared_ptr<const Rescoring> rescoring_;
    Run run_;
    double weight_ = 0;
    QSlider* slider_ = new QSlider(Qt::Horizontal);
    QLabel* weightValue_ = makeLabel({}, "caption");
    TableFigure* ranking_ = new TableFigure(-1);
    CurvePlot* errors_ = new CurvePlot;
    Card* rankingCard_ = new Card("Ranking", ranking_);
    Card* errorsCard_ = new Card("Word error rate", errors_);
};

}  // namespace lexiscope

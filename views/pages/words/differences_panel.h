#pragma once

#include "core/queries/words/diff.h"
#include "core/queries/words/space_comparison.h"
#include "views/pages/background_action.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/figure_row.h"
#include "views/plots/scatter_plot.h"
#include "views/widgets/card.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/text_figures.h"

namespace lexiscope {

/// Ranks the words whose neighbours differ most between the first two runs, and compares that with chance variation.
class DifferencesPanel : public Panel {
public:
    explicit DifferencesPanel(Session& session);
    void ask(const Inquiry& inquiry) override;

private:
    void showComparison(const Answer<SpaceDiff>& diff, const Inquiry& inquiry);
    /// Returns the short name of the first run (0) or the second.
    /// Returns the name of that side's run, or of its corpus if the run has only its model's name.
    std::string nameOf(size_t side) const;
    void showWord(const std::string& typed);
    void plotAgainstCounts(size_t current);
    void showLines(const std::string& word);
    void pick(size_t word) { Q_EMIT chosen({{"word", found_->words[word].name}}); }

    Session& session_;
    BackgroundAction* action_ = new BackgroundAction(session_);
    QComboBox* neighbours_ = comboFor("neighbors", "Neighbours compared");
    QComboBox* minCount_ = comboFor("min-count", "Minimum count");
    QPushButton* secondSeed_;
    QPushButton* control_ = makeButton("Train the control", "link", [this] { Q_EMIT chosen({{"control", "yes"}}); });
    TableFigure* ranking_ = new TableFigure;
    ScatterPlot* cloud_ = new ScatterPlot;
    TableFigure* lists_ = new TableFigure(-1);
    std::array<ConcordanceFigure*, 2> lines_{new ConcordanceFigure, new ConcordanceFigure};
    FigureRow* bothLines_ = new FigureRow(QBoxLayout::TopToBottom);
    QueryCard* rankingCard_ = new QueryCard("Most changed", ranking_);
    Card* cloudCard_ = new Card("Change against frequency", cloud_);
    Card* listsCard_ = new Card("Neighbours", lists_);
    QueryCard* linesCard_ = new QueryCard("In both corpora", bothLines_, Task::Stale::Finish);
    Inquiry asked_;
    // The comparison that the figures show, and its inquiry. The next answer replaces both.
    std::shared_ptr<const SpaceComparison> found_;
    Inquiry answered_;
    std::optional<size_t> word_;
    std::vector<size_t> order_;  ///< The ranking, with the words that changed more than the noise first.
};

}  // namespace lexiscope

#pragma once

#include "core/queries/layers/contrast.h"
#include "views/pages/query_card.h"
#include "views/pages/session.h"
#include "views/plots/figure_row.h"
#include "views/plots/use_panels.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Shows one word as a static vector, in a recurrent model and in a transformer. The card's choices are "runs",
/// "layer", and "sentences", which is keyed by word.
class ContrastCard : public QueryCard {
    Q_OBJECT

public:
    explicit ContrastCard(Session& session, FigureRow* figure = new FigureRow(QBoxLayout::TopToBottom));

    void showContrast(const Inquiry& inquiry, const std::string& word);

Q_SIGNALS:
    /// Carries a patch to the card's choices.
    void chosen(const Json& changes);

private:
    /// Fills the three boxes, and returns the runs that they show.
    std::vector<Run> chooseRuns(const Inquiry& inquiry, const Words& wanted);
    void present(const Contrast& contrast, size_t layer);

    Session& session_;
    std::string word_;
    Words sentences_;
    FigureRow* figure_;
    UsePanels* panels_ = new UsePanels;
    TableFigure* typed_ = new TableFigure(1);
    std::array<QComboBox*, 3> runs_{};
    QSlider* layer_ = makeSlider("Layer", 0, 1, [this](int layer) { Q_EMIT chosen({{"layer", layer}}); });
    QLineEdit* sentence_ = makeField("Add a sentence", "Add a sentence of your own");
    QPushButton* clear_ = makeButton("Clear mine", "link", [this] {
        Q_EMIT chosen({{"sentences", {{word_, nullptr}}}});
    });
};

/// Returns whether a typed sentence has the word. If not, the session tells the user.
bool requireWordIn(Session& session, const std::string& sentence, const std::string& word);

}  // namespace lexiscope

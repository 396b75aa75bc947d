#pragma once

#include <QResizeEvent>

#include "core/queries/layers/uses.h"
#include "views/pages/query_card.h"
#include "views/pages/session.h"
#include "views/plots/figure_row.h"
#include "views/plots/use_panels.h"
#include "views/widgets/controls.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Plots the contextual embeddings of one word's uses at several layers. The card's choices are "colour", "layer",
/// "use" and "selected", and "sentences" and "senses", which are keyed by word.
class UsesCard : public QueryCard {
    Q_OBJECT

public:
    explicit UsesCard(Session& session, FigureRow* row = new FigureRow);

    void showUses(const Inquiry& inquiry, const std::string& word);

Q_SIGNALS:
    /// Carries a patch to the card's choices.
    void chosen(const Json& changes);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    std::string colouring() const;
    size_t clusterCount() const;
    Words sentences() const;
    size_t layer() const;
    int current() const;
    std::set<int> selection() const;
    Words namedSenses() const;
    void present();
    void showNearest(const Words& named);
    void addSentence();
    void nameSelection();

    Session& session_;
    std::string word_;
    std::string remark_;
    Json choices_;
    Answer<Uses> drawing_;
    FigureRow* row_;
    UsePanels* panels_ = new UsePanels;
    TableFigure* nearest_ = new TableFigure(0);
    std::vector<size_t> listed_;
    QComboBox* colour_ = makeCombo("Colour by", [this](const std::string& value) {
        Q_EMIT chosen({{"colour", value}, {"use", 0}, {"selected", nullptr}});
    });
    QComboBox* layer_ = makeCombo("Layer", [this](const std::string& value) {
        Q_EMIT chosen({{"layer", parseNumber<int64_t>(value).value_or(0)}});
    });
    QLineEdit* sentence_ = makeField("Add a sentence", "Add a sentence of your own");
    QLineEdit* sense_ = makeField("Name of the sense");
    QPushButton* clear_ = makeButton("Clear mine", "link");
};

}  // namespace lexiscope

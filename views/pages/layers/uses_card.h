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

/// One word's uses at several layers. Its choices are "colour", "layer", "use", "selected", and for each word its own
/// "sentences" and "senses".
class UsesCard : public QueryCard {
    Q_OBJECT

public:
    explicit UsesCard(Session& session, FigureRow* row = new FigureRow);

    void showUses(const Inquiry& inquiry, const std::string& word);

Q_SIGNALS:
    /// A patch to the choices.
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
    QComboBox* colour_;
    QComboBox* layer_;
    QLineEdit* sentence_ = makeField("Add a sentence", "Add a sentence of your own");
    QLineEdit* sense_ = makeField("Name of the sense");
    QPushButton* clear_ = makeButton("Clear mine", "link");
};

}  // namespace lexiscope

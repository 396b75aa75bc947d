#pragma once

#include "core/queries/language/ngram_table.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/heat_map.h"
#include "views/plots/product_figure.h"
#include "views/widgets/worked_figure.h"

namespace lexiscope {

/// The cards that show an NgramTable, for a panel to lay out. They set its choices "history" and "next", which name the
/// cell to explain.
class NgramCards {
public:
    explicit NgramCards(Panel& panel);

    void present(const std::shared_ptr<const NgramTable>& table, const Inquiry& inquiry);
    /// Returns the choices that present() reads.
    static Json lookOf(const Inquiry& inquiry) { return {inquiry.choice("history", Json()), inquiry.choice("next")}; }

private:
    HeatMap* countMap_ = new HeatMap(HeatMap::Outline::Cell);
    HeatMap* probabilityMap_ = new HeatMap(HeatMap::Outline::Cell);
    ProductFigure* product_ = new ProductFigure;
    WorkedFigure* working_ = new WorkedFigure;
    std::shared_ptr<const NgramTable> shown_;

public:
    QueryCard* const probabilities =
        new QueryCard("N-gram probabilities", probabilityMap_, Task::Stale::Finish);  ///< It leads the others.
    Card* const counts = new Card("N-gram counts", countMap_);
    Card* const sentence = new Card("The sentence", product_);
    Card* const arithmetic = new Card("Arithmetic", working_);
};

/// Shows one probability's equation in `figure`, and names it on the card.
void showArithmetic(Card& card, WorkedFigure& figure, const QString& title, const NgramLm::Arithmetic& worked);

/// A slider for α, on a logarithmic scale.
class AlphaSlider : public QWidget {
public:
    /// It sets the panel's choice "alpha".
    explicit AlphaSlider(Panel& panel);

    void setAlpha(double alpha);

private:
    QSlider* slider_;
    QLabel* value_ = makeLabel({}, "field");
};

}  // namespace lexiscope

#pragma once

#include "views/pages/attention/scene.h"
#include "views/pages/query_card.h"
#include "views/plots/equation_figure.h"
#include "views/plots/figure_row.h"
#include "views/plots/heat_map.h"

namespace lexiscope {

/// Vectors as rows of numbers, above the equation that uses them.
class VectorsAndEquation : public FigureRow {
public:
    /// How many of a vector's dimensions are shown.
    static constexpr size_t dimensionsShown = 6;

    struct Drawing {
        std::string cell;  ///< The query and the key, as --cell takes them.
        std::string title;
        std::string caption;
        HeatData vectors;
        Equation equation;

        void addRow(const QString& name, std::span<const float> vector);
    };

    VectorsAndEquation();

    void present(QueryCard& card, const Drawing& drawing);

private:
    HeatMap* vectors_ = new HeatMap;
    EquationFigure* equation_ = new EquationFigure(24);
};

/// Shows how the selected attention weight is computed from its query and key.
class CellCard : public QueryCard {
public:
    explicit CellCard(VectorsAndEquation* figure = new VectorsAndEquation)
        : QueryCard("Arithmetic", figure, Task::Stale::Finish), figure_(figure) {}

    void showScene(const Scene& scene);

private:
    VectorsAndEquation* figure_;
};

}  // namespace lexiscope

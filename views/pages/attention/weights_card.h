#pragma once

#include "views/pages/attention/scene.h"
#include "views/pages/query_card.h"
#include "views/plots/figure_row.h"
#include "views/plots/link_figure.h"

namespace lexiscope {

/// Shows one attention map of one run as a heat map, lines or a graph.
class WeightsCard : public QueryCard {
    Q_OBJECT

public:
    struct Look {
        std::string figure;
        bool fitted;  ///< The scale ends at the greatest weight, not at 1.
        bool alone;   ///< No second run is shown beside this one.
    };

    explicit WeightsCard(FigureRow* row = new FigureRow);
    void showScene(const Scene& scene, const Look& look);

Q_SIGNALS:
    /// Carries a patch to the choices of this run; see Scene.
    void chosen(const Json& changes);

private:
    struct Drawing;
    static Drawing draw(const Scene& scene, bool fitted, const AttentionQuery& seen);
    void present(const Drawing& drawing, const Scene& scene, const Look& look);

    FigureRow* row_;
    HeatMap* heat_ = new HeatMap(HeatMap::Outline::Row);
    LinkFigure* links_ = new LinkFigure;
    std::vector<TokenGroup> queries_;
    std::vector<TokenGroup> keys_;
};

}  // namespace lexiscope

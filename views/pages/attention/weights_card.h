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
    /// Carries the chosen "query" and "key" of this run, and their letterOffset().
    void chosen(const Json& cell, int queryAt, int keyAt);

private:
    struct Drawing;
    static Drawing draw(const Scene& scene, const Look& look, const AttentionQuery& seen);
    void present(const Drawing& drawing, const Scene& scene, const Look& look);

    FigureRow* row_;
    HeatMap* heat_ = new HeatMap(HeatMap::Outline::Row);
    LinkFigure* links_ = new LinkFigure;
    std::vector<TokenGroup> queries_;
    std::vector<TokenGroup> keys_;
    std::shared_ptr<const AttentionTrace> trace_;
    QWidget* zoom_ = wrapLayout(makeFlow({makeButton("Zoom in", "link", [this] { heat_->zoomBy(1.6); }),
                                          makeButton("Zoom out", "link", [this] { heat_->zoomBy(1 / 1.6); }),
                                          makeLabel("Drag to pan", "caption"), nullptr},
                                         4));
};

}  // namespace lexiscope

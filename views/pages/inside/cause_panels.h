#pragma once

#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/figure_row.h"
#include "views/plots/heat_map.h"
#include "views/plots/signed_bars.h"
#include "views/widgets/chips.h"

namespace lexiscope {

// The panels that ask what caused an answer. Each takes the choices "answer" and, but for the last, "versus".

/// Direct logit attribution, as a map of layers and heads and as a ranking.
class AttributionPanel : public Panel {
public:
    AttributionPanel();
    void ask(const Inquiry& inquiry) override;

private:
    HeatMap* map_ = new HeatMap;
    SignedBars* bars_ = new SignedBars;
    QueryCard* mapCard_ = new QueryCard("Logit attribution", map_);
    Card* barsCard_ = new Card("Largest shares", bars_);
};

/// Activation patching between the text and the choice "corrupted", at the site "what".
class PatchingPanel : public Panel {
public:
    PatchingPanel();
    void ask(const Inquiry& inquiry) override;

private:
    HeatMap* map_ = new HeatMap;
    SignedBars* bars_ = new SignedBars;
    QueryCard* mapCard_ = new QueryCard("Activation patching", map_);
    Card* barsCard_ = new Card("Largest effects", bars_);
    Chips* what_ = new Chips("What to patch", {{"heads", "Heads"}, {"residual", "Residual stream"}, {"mlp", "MLPs"}},
                             setterOf("what"));
};

/// Input attribution by the choice "method", beside the attention weights.
class SaliencyPanel : public Panel {
public:
    SaliencyPanel();
    void ask(const Inquiry& inquiry) override;

private:
    SignedBars* scores_ = new SignedBars(3);
    SignedBars* attention_ = new SignedBars(3);
    FigureRow* figures_ = new FigureRow;
    QueryCard* card_ = new QueryCard("Input attribution", figures_);
    Chips* method_ =
        new Chips("Method", {{"occlusion", "Leave one out"}, {"integrated-gradients", "Integrated gradients"}},
                  setterOf("method"));
};

/// Returns a map with a row for each layer, from values that are indexed [layer][column].
HeatData heatByLayer(const std::vector<std::vector<double>>& values, QStringList columns);
/// Returns "1", "2" and so on.
QStringList headNumbers(size_t count);

}  // namespace lexiscope

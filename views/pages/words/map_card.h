#pragma once

#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/pages/words/map_drawing.h"
#include "views/widgets/chips.h"
#include "views/widgets/epoch_slider.h"

namespace lexiscope {

/// Shows a two-dimensional projection of the first run's embeddings. Its controls emit the signals of `panel`.
class MapCard : public QueryCard {
public:
    enum class Scope { Frequent, List };

    MapCard(lexiscope::Panel& panel, Scope scope, ScatterPlot* scatter = new ScatterPlot);
    void showMap(const Inquiry& inquiry, const Words& list = {});

private:
    std::string projectionKey() const { return scope_ == Scope::List ? "list-projection" : "projection"; }
    void showControls(const Json& given);
    void showDrawing(const MapDrawing& drawing, const Json& axes);

    Scope scope_;
    ScatterPlot* scatter_;
    Chips* kind_;
    QComboBox* size_;
    QComboBox* clusters_;
    QComboBox* seed_;
    QComboBox* perplexity_;
    QComboBox* neighbours_;
    std::array<QLineEdit*, 2> formulas_{makeField("Horizontal axis"), makeField("Vertical axis")};
    QWidget* formulaRow_ =
        wrapLayout(makeRow({makeLabel("Across", "caption"), formulas_[0], makeLabel("Up", "caption"), formulas_[1]}));
    EpochSlider* slider_ = new EpochSlider;
    std::function<std::string(size_t)> wordAt_;  ///< Empty while the map is settling.
    Json settling_;  ///< The key of the latest request. Frames of earlier requests are dropped.
    Json axes_;      ///< The inputs that determine the axes. The view is kept while they stay the same.
};

}  // namespace lexiscope

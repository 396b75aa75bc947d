#pragma once

#include "views/pages/words/map_drawing.h"
#include "views/pages/words/words_panel.h"
#include "views/widgets/chips.h"
#include "views/widgets/epoch_slider.h"

namespace lexiscope {

/// The map of the first run's words, with its controls. It speaks through the panel that holds it.
class MapCard : public Card {
public:
    enum class Scope { Frequent, List };

    MapCard(WordsPanel& panel, Scope scope, ScatterPlot* scatter = new ScatterPlot);
    void ask(const Inquiry& inquiry, std::vector<std::string> list = {});
    std::string command(const Inquiry& inquiry) const;

private:
    std::string projectionKey() const { return scope_ == Scope::List ? "list-projection" : "projection"; }
    MapRequest requestOf(const Inquiry& inquiry) const;
    void showControls(const MapRequest& request);
    void showDrawing(MapDrawing drawing, const Json& axes);

    Scope scope_;
    ScatterPlot* scatter_;
    Chips* kind_;
    QComboBox* size_;
    QComboBox* clusters_;
    QComboBox* seed_;
    std::array<QLineEdit*, 2> formulas_{makeField("Horizontal axis"), makeField("Vertical axis")};
    QWidget* formulaRow_;
    EpochSlider* slider_ = new EpochSlider;
    std::function<std::string(size_t)> wordAt_;  ///< Empty while the map is settling.
    MapRequest shown_;
    std::string shownQuery_;
    Json axes_;  ///< What the axes on show depend on.
};

}  // namespace lexiscope

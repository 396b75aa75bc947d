// The cards that show how tasks use the layers of a frozen model.
#pragma once

#include "core/queries/layers/layers.h"
#include "views/pages/query_card.h"
#include "views/plots/curve_panels.h"
#include "views/plots/dot_rows.h"
#include "views/plots/share_bars.h"
#include "views/widgets/card.h"

namespace lexiscope {

/// Shows the scalar mix that each task learned. The user can drag the weights to score another mix.
class MixCard : public QueryCard {
    Q_OBJECT

public:
    explicit MixCard(std::shared_ptr<ModelCache> cache, ShareBars* bars = new ShareBars);

    /// `dragged`, if not empty, replaces the weights of the current entry.
    void present(const LayerReport& report, size_t current, const std::vector<double>& dragged);

Q_SIGNALS:
    void chosen(const std::string& runId, const std::vector<double>& dragged);

private:
    void scoreDragged(const LayerReport::Entry& entry, const std::vector<double>& dragged);

    std::shared_ptr<ModelCache> cache_;
    ShareBars* bars_;
    std::vector<std::string> ids_;  ///< The id of the first seed's run, for each row.
    std::string current_;
    QLabel* outcome_ = makeLabel({}, "caption", Wrap::Yes);
    QWidget* trial_ = wrapLayout(
        makeRow({{outcome_, 1}, makeButton("Back to the learned", "link", [this] { Q_EMIT chosen(current_, {}); })}));
    Json scored_;
    Task scoring_{nullptr, Task::Stale::Finish};
};

/// Shows one task's score when its probe reads a single layer.
class AloneCard : public Card {
public:
    explicit AloneCard(DotRows* dots = new DotRows) : Card("Each layer alone", dots), dots_(dots) {}

    void present(const LayerReport& report, const LayerReport::Entry& entry);

private:
    DotRows* dots_;
};

/// Plots one task's scalar-mix weights and γ during training.
class PathCard : public Card {
public:
    explicit PathCard(CurvePanels* panels = new CurvePanels)
        : Card("Weights during training", panels), panels_(panels) {}

    void present(const LayerReport& report, const LayerReport::Entry& entry, const Path& workspace);

private:
    CurvePanels* panels_;
    Json shown_;
};

}  // namespace lexiscope

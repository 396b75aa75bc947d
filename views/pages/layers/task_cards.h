// The cards that show what tasks make of a model's layers.
#pragma once

#include "core/queries/layers/layers.h"
#include "views/pages/query_card.h"
#include "views/plots/curve_panels.h"
#include "views/plots/dot_rows.h"
#include "views/plots/share_bars.h"
#include "views/widgets/card.h"

namespace lexiscope {

/// The learned weights of every task, which the user can drag.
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
    std::vector<std::string> ids_;  ///< Of each row's first run.
    std::string current_;
    QLabel* outcome_ = makeLabel({}, "caption", Wrap::Yes);
    QWidget* trial_;
    Json scored_;
    Task scoring_{nullptr, Task::Stale::Finish};
};

/// One task's score from each layer alone.
class AloneCard : public Card {
public:
    explicit AloneCard(DotRows* dots = new DotRows) : Card("Each layer alone", dots), dots_(dots) {}

    void present(const LayerReport& report, const LayerReport::Entry& entry);

private:
    DotRows* dots_;
};

/// One task's weights and γ during training.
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

#pragma once

#include "views/pages/page.h"
#include "views/pages/panel.h"
#include "views/widgets/card.h"

namespace lexiscope {

class PredictPage : public Page {
public:
    explicit PredictPage(Session& session);

    std::vector<Run> shownRuns() const override;
    std::optional<Offer> offer() const override { return besideShownRuns(countingOffer(name())); }
    void pickRun(const std::string& id) override;
    bool showsSeveralRuns() const override { return !currentTab().oneRun; }

private:
    struct Tab {
        Option option;
        Panel* panel;
        std::function<bool(const Run&)> accepts;
        Card* offer;  ///< Shown while the tab accepts no run.
        bool oneRun = false;
    };

    std::vector<Tab> makeTabs();
    const Tab& currentTab() const;
    bool fits(const Run& run) const override { return !run.weights.empty() && currentTab().accepts(run); }
    void refresh() override;

    std::vector<Tab> tabs_ = makeTabs();
    QLineEdit* text_ = fieldForText("Text", {}, "query");
    Chips* tab_;
    QWidget* controls_;
};

}  // namespace lexiscope

#pragma once

#include "views/pages/offers.h"
#include "views/pages/page.h"
#include "views/pages/panel.h"

namespace lexiscope {

/// Looks inside one network: its forward pass, the causes of an answer, and what its heads do.
class InsidePage : public Page {
public:
    explicit InsidePage(Session& session);

    std::vector<Run> shownRuns() const override;
    std::optional<Offer> offer() const override { return inductionOffer(); }
    void pickRun(const std::string& id) override;

private:
    struct Tab {
        Option option;
        const Signature& query;
        Panel* panel;
        std::vector<QLineEdit*> fields;
    };

    std::vector<Tab> makeTabs();
    const Tab& currentTab() const;
    bool fits(const Run& run) const override;
    void refresh() override;

    QLineEdit* text_ = fieldForText("Text", {}, "query", 300);
    QLineEdit* corrupted_ = fieldFor("corrupted", "Corrupted text", {});
    QLineEdit* answer_ = fieldFor("answer", "Answer", {});
    QLineEdit* versus_ = fieldFor("versus", "Versus", {});
    std::map<QLineEdit*, QWidget*> labelled_;  ///< Each field that has a label, and the widget that holds both.
    std::vector<Tab> tabs_ = makeTabs();
    Chips* tab_;
    Card* empty_;
};

}  // namespace lexiscope

#pragma once

#include "views/widgets/card.h"
#include "views/widgets/chips.h"

namespace lexiscope {

/// Cards that share one place on a page, with chips to choose the one in front. The others go on being kept up to date,
/// so a lesson or a presentation can show any of them.
class CardDeck : public QWidget {
public:
    /// `chips` has a button for each card, in the same order.
    CardDeck(Chips* chips, std::vector<Card*> cards);

    /// Brings the chosen card to the front. Call it after the chips or a card's visibility have changed.
    void showChosen();
    /// Returns the widgets that each hold one card.
    const std::vector<QWidget*>& holders() const { return holders_; }

private:
    Chips* chips_;
    std::vector<Card*> cards_;
    std::vector<QWidget*> holders_;
};

/// Unlike isHidden(), this is false of a widget that has merely not been shown yet.
bool isExplicitlyHidden(const QWidget* widget);

}  // namespace lexiscope

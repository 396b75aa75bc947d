#include "views/widgets/card_deck.h"

namespace lexiscope {

CardDeck::CardDeck(Chips* chips, std::vector<Card*> cards) : chips_(chips), cards_(std::move(cards)) {
    QVBoxLayout* column = makeColumn({chips}, 8);
    for (Card* card : cards_) column->addWidget(holders_.emplace_back(wrapLayout(makeRow({card}))), 1);
    setLayout(column);
    showChosen();
}

void CardDeck::showChosen() {
    const auto isOffered = [this](int index) { return !isExplicitlyHidden(cards_[index]); };
    int front = -1;
    int offered = 0;
    for (int i = 0; i < std::ssize(cards_); ++i) {
        chips_->button(i)->setVisible(isOffered(i));
        offered += isOffered(i) ? 1 : 0;
        if (isOffered(i) && (front < 0 || chips_->button(i)->isChecked())) front = i;
    }
    chips_->setVisible(offered > 1);
    if (front >= 0) chips_->button(front)->setChecked(true);
    for (int i = 0; i < std::ssize(cards_); ++i) holders_[i]->setVisible(i == front);
}

bool isExplicitlyHidden(const QWidget* widget) {
    return widget->isHidden() && widget->testAttribute(Qt::WA_WState_ExplicitShowHide);
}

}  // namespace lexiscope

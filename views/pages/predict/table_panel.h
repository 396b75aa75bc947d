#pragma once

#include "views/pages/ngram_cards.h"

namespace lexiscope {

/// Shows an n-gram run's counts and probabilities, and the typed sentence's probability as a product.
class TablePanel : public Panel {
public:
    TablePanel();

    void ask(const Inquiry& inquiry) override;

private:
    NgramCards cards_{*this};
    AlphaSlider* alpha_ = new AlphaSlider(*this);
};

}  // namespace lexiscope

#pragma once

#include "core/queries/compare/compare.h"
#include "views/pages/query_card.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Shows the held-out sentences on which two language models differ most.
class DisagreementCard : public QueryCard {
public:
    /// `onChosen` gets the ids of the two runs that the user has chosen.
    explicit DisagreementCard(const std::function<void(const Words&)>& onChosen,
                              TokenStrip* sentences = new TokenStrip);

    /// Compares the runs of the choice "pair", or else the best two that share an axis.
    void showPair(const Inquiry& inquiry, const Comparison& comparison);

private:
    void present(const std::vector<Disagreement>& found, const std::vector<Run>& pair);

    TokenStrip* sentences_;
    std::array<QComboBox*, 2> runs_{};
    QWidget* chooser_;
};

}  // namespace lexiscope

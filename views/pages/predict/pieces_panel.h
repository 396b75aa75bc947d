#pragma once

#include "core/queries/language/merging.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Shows the subword tokens of the text, and the BPE merges that build the chosen "word" (by default the one with the
/// most merges).
class PiecesPanel : public Panel {
public:
    PiecesPanel();

    void ask(const Inquiry& inquiry) override;

private:
    void present(const std::vector<MergedWord>& words, const Run& run, int word);

    TokenStrip* words_ = new TokenStrip;
    TokenStrip* stages_ = new TokenStrip;
    QueryCard* wordsCard_ = new QueryCard("Pieces", words_);
    Card* stagesCard_ = new Card("Merges", stages_);
};

}  // namespace lexiscope

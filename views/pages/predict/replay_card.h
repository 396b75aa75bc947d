#pragma once

#include <QTimer>

#include "core/eval/generation.h"
#include "views/pages/query_card.h"
#include "views/widgets/controls.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Replays the decoding of several texts in step, pass by pass. After the last pass it highlights the tokens that were
/// copied from the training text.
class ReplayCard : public QueryCard {
public:
    struct Line {
        std::string name;
        int colour;
        Generation made;
        bool knowsCopies;
    };

    explicit ReplayCard(TokenStrip* strip = new TokenStrip);
    void setLines(std::vector<Line> lines);

private:
    void showPass(int pass);
    void setPlaying(bool playing);

    TokenStrip* strip_;
    QSlider* slider_ = makeSlider("Pass", 1, 99, [this](int pass) { showPass(pass); });
    QLabel* position_ = makeLabel({}, "caption");
    QPushButton* play_ = makeButton("Replay", "link", [this] { setPlaying(!clock_.isActive()); });
    QTimer clock_;
    std::vector<Line> lines_;
};

}  // namespace lexiscope

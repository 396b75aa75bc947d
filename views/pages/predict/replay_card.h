#pragma once

#include <QSlider>
#include <QTimer>

#include "core/eval/generation.h"
#include "views/pages/query_card.h"
#include "views/widgets/controls.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {

/// Texts as they grew, pass by pass, all on one clock. After the last pass it shows what was copied from training.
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
    QSlider* slider_ = new QSlider(Qt::Horizontal);
    QLabel* position_ = makeLabel({}, "caption");
    QPushButton* play_;
    QTimer clock_;
    std::vector<Line> lines_;
};

}  // namespace lexiscope

#pragma once

#include "views/plots/figure.h"

namespace lexiscope {

/// Probabilities before and after a change: a bar in a run's colour, and a grey one under it.
class PairedBars : public PaintedFigure {
public:
    struct Pair {
        std::string token;
        double before;
        double after;
        bool strong = false;
    };

    PairedBars() : PaintedFigure({230, 4 * 19}) {}
    void setPairs(std::vector<Pair> pairs, int colour);
    const std::vector<Pair>& pairs() const { return pairs_; }
    void paintFigure(QPainter& painter, QSize size) override;

private:
    std::vector<Pair> pairs_;
    int colour_ = 0;
};

}  // namespace lexiscope

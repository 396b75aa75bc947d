#pragma once

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

#include "core/lessons/findings.h"
#include "views/window/stage.h"

namespace lexiscope {

/// A lesson as a PDF and as one HTML file, both with vector figures. Steps are added while each is on the stage.
class Handout {
public:
    explicit Handout(const Lesson& lesson);
    void addStep(size_t index, const Stage& stage, const std::optional<Finding>& finding,
                 const std::vector<std::string>& caption);
    void save(const Path& folder);

private:
    /// Either HTML text or a row of figures.
    struct Block {
        QString words;
        std::vector<Plate> plates;
        QString spoken;  ///< If the figure is an equation, that as plain text.
    };

    /// Appends the blocks to the HTML and the PDF. In the PDF they stay together on one page if they fit.
    void add(const std::vector<Block>& blocks);
    /// Returns the block's height in the PDF, and draws the block there if `paints` is set.
    double pack(const Block& block, double mostScale, bool paints);

    const Lesson& lesson_;
    QString html_;
    QBuffer pdfBytes_;
    QPdfWriter pdf_{&pdfBytes_};
    QPainter painter_;
    double top_ = 0;
};

}  // namespace lexiscope

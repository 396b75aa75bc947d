#include "views/plots/product_figure.h"

#include <QKeyEvent>
#include <QPainter>

#include "views/theme/theme.h"

namespace lexiscope {

ProductFigure::ProductFigure() : PaintedFigure({200, 62}) {
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
}

void ProductFigure::setProduct(std::vector<Factor> factors, QString result, int current) {
    factors_ = std::move(factors);
    result_ = std::move(result);
    current_ = current;
    QStringList spoken;
    for (const Factor& factor : factors_) spoken << factor.name + " " + factor.value;
    setAccessibleDescription(spoken.join(" × ") + " = " + result_);
    update();
}

bool ProductFigure::arrange(QSize size, int type, size_t count) {
    const Theme& look = theme();
    const bool fractions = !factors_.front().fraction.name.empty();
    const double sign = look.textWidth("× ", type);
    boxes_.clear();
    QRectF box(0, 0, 0, look.lineHeight(type * 2 / 3) + (fractions ? 2.6 : 1.4) * look.textSize(type) + look.dp(10));
    for (size_t i = 0; i <= count; ++i) {
        const QString value = i == count  ? (count < factors_.size() ? "… = " : "= ") + result_
                              : fractions ? QString()
                                          : factors_[i].value;
        box.setWidth(
            look.dp(10) +
            std::max({look.textWidth(value, type, QFont::DemiBold),
                      i == count ? 0 : look.textWidth(factors_[i].name, type * 2 / 3),
                      i == count ? 0 : TypesetEquation(factors_[i].fraction).size(look.textSize(type) + 2).width()}));
        if (box.right() > size.width() && i > 0) box.moveTo(i < count ? sign : 0, box.bottom() + look.dp(2));
        boxes_.push_back(box);
        box.moveLeft(box.right() + (i + 1 < count ? sign : 0));
    }
    const double right = std::ranges::max(boxes_, {}, &QRectF::right).right();
    for (QRectF& each : boxes_)
        each.translate(std::max(0.0, size.width() - right) / 2, std::max(0.0, size.height() - box.bottom()) / 2);
    return box.bottom() <= size.height();
}

void ProductFigure::paintFigure(QPainter& painter, QSize size) {
    if (factors_.empty()) return;
    const Theme& look = theme();
    int type = 28;
    size_t count = factors_.size();
    while (!arrange(size, type, count) && (type > 16 || count > 1)) {
        if (type > 16) {
            type -= 2;
        } else {
            --count;
        }
    }
    const double heading = look.lineHeight(type * 2 / 3) + look.dp(3);
    for (size_t i = 0; i < count; ++i) {
        const QRectF box = boxes_[i];
        const QRectF body = box.adjusted(0, heading, 0, 0);
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.soft);
        if (std::cmp_equal(i, current_)) painter.drawRoundedRect(box, 6, 6);
        drawLine(painter, {box.topLeft(), QSizeF(box.width(), heading + 2)}, factors_[i].name, look.font(type * 2 / 3),
                 look.muted, Qt::AlignHCenter);
        TypesetEquation(factors_[i].fraction).paint(painter, body, look.textSize(type) + 2);
        if (factors_[i].fraction.name.empty())
            drawLine(painter, body, factors_[i].value, look.font(type), look.accent, Qt::AlignHCenter);
        const double sign = look.textWidth("× ", type);
        if (i > 0)
            drawLine(painter, {body.left() - sign, body.top(), sign, body.height()}, "×", look.font(type), look.text,
                     Qt::AlignHCenter);
    }
    drawLine(painter, boxes_.back().adjusted(0, heading, 0, 0), (count < factors_.size() ? "… = " : "= ") + result_,
             look.font(type, QFont::DemiBold), look.text, Qt::AlignHCenter);
}

void ProductFigure::mouseReleaseEvent(QMouseEvent* event) {
    for (int i = 0; i + 1 < std::ssize(boxes_); ++i) {
        if (boxes_[i].contains(event->position())) return Q_EMIT picked(i);
    }
}

void ProductFigure::keyPressEvent(QKeyEvent* event) {
    const int step = arrowStep(*event).x();
    if (step == 0 || factors_.empty()) return PaintedFigure::keyPressEvent(event);
    Q_EMIT picked(std::clamp(current_ + step, 0, static_cast<int>(factors_.size()) - 1));
}

}  // namespace lexiscope

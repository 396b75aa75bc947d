#include "views/plots/figure.h"

#include <QBuffer>
#include <QKeyEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "core/base/error.h"
#include "core/base/strings.h"
#include "views/theme/theme.h"

namespace lexiscope {

QSize PaintedFigure::minimumSizeHint() const {
    return {theme().dp(minimum_.width()), theme().dp(minimum_.height())};
}

void PaintedFigure::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paintFigure(painter, size());
}

Plate::Plate(Figure& figure, QSize inner, const QString& title, const QString& caption) {
    const Theme& look = theme();
    const int margin = look.dp(18);
    const QRect titleBox(margin, margin, inner.width(), look.dp(22));
    const QRect captionBox =
        QFontMetrics(look.font(12)).boundingRect(titleBox.translated(0, titleBox.height()), Qt::TextWordWrap, caption);
    const QPoint origin(margin, captionBox.bottom() + look.dp(12));
    size = {inner.width() + 2 * margin, origin.y() + inner.height() + margin};
    paint = [=, &figure, &look, whole = size](QPainter& painter) {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.fillRect(QRect({}, whole), look.surface);
        drawLine(painter, titleBox, title, look.font(14, QFont::DemiBold), look.text);
        painter.setFont(look.font(12));
        painter.setPen(look.muted);
        painter.drawText(QRect(captionBox.topLeft(), QSize(inner.width(), captionBox.height())), Qt::TextWordWrap,
                         caption);
        painter.translate(origin);
        figure.paintFigure(painter, inner);
        painter.restore();
    };
}

QByteArray Plate::svg() const {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(size);
    generator.setViewBox(QRect({}, size));
    generator.setResolution(96);
    generator.setTitle("Lexiscope figure");
    generator.setDescription({});
    QPainter painter(&generator);
    paint(painter);
    painter.end();
    return buffer.data();
}

void playAtOwnSize(QPainter& painter, QPicture& picture) {
    painter.save();
    painter.scale(1.0 * picture.logicalDpiX() / painter.device()->logicalDpiX(),
                  1.0 * picture.logicalDpiY() / painter.device()->logicalDpiY());
    picture.play(&painter);
    painter.restore();
}

void drawLine(QPainter& painter, const QRectF& box, const QString& text, const QFont& font, const QColor& colour,
              Qt::Alignment alignment, Qt::TextElideMode elide) {
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip,
                     QFontMetricsF(font).elidedText(text, elide, box.width() + 1));
}

QPoint arrowStep(const QKeyEvent& event) {
    const auto either = [key = event.key()](Qt::Key more, Qt::Key less) {
        return key == more ? 1 : key == less ? -1 : 0;
    };
    return {either(Qt::Key_Right, Qt::Key_Left), either(Qt::Key_Down, Qt::Key_Up)};
}

int plusMinusStep(const QKeyEvent& event) {
    return event.key() == Qt::Key_Plus || event.key() == Qt::Key_Equal ? 1 : event.key() == Qt::Key_Minus ? -1 : 0;
}

QString probabilityText(double probability) {
    return QString::number(probability, probability < 0.001 ? 'e' : 'f', probability < 0.001 ? 0 : 3);
}

QString visibleToken(std::string_view token) {
    static const QRegularExpression byteToken("<0x([0-9A-F]{2})>");
    QString text = replaceMatches(qString(token), byteToken, [](const QRegularExpressionMatch& match) {
        const int byte = match.captured(1).toInt(nullptr, 16);
        return byte < 0x7F ? QString(QChar(byte)) : "‹byte " + match.captured(1) + "›";
    });
    text.replace('\n', u'↵').replace('\t', u'⇥');
    const bool blank = text.trimmed().isEmpty();
    for (QChar& character : text) {
        if (character < u' ') character = QChar(0x2400 + character.unicode());  // Unicode's pictures of control codes
        if (blank && character.isSpace()) character = u'␣';
    }
    return text;
}

}  // namespace lexiscope

#include "views/plots/equation_figure.h"

#include <QPainter>
#include <QRegularExpression>
#include <QSvgRenderer>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

/// The pictures are typeset at 10 points.
constexpr double typesetEm = 10;
/// Inter's digits are this much smaller in nominal size than the typeset ones of the same height.
constexpr double digitScale = 0.92;

const Json& equationTexts() {
    static const Json index = Json::parse(resource(":/equations/svg/index.json").toStdString());
    return index;
}

QString slotName(size_t index) {
    return QString("slot%1").arg(index + 1);
}

/// Writes a number as a textbook would, with a minus sign and without the padding of an exponent.
QString printedNumber(const std::string& value) {
    static const QRegularExpression exponent(R"(e\+?(-?)0*(\d))");
    return value == "undefined" ? "undefined" : qString(value).replace(exponent, R"(e\1\2)").replace('-', u'−');
}

QFont digitFont(double pixels) {
    QFont font = theme().font(12, QFont::Medium);
    font.setPixelSize(std::max(1, qRound(pixels)));
    return font;
}

/// Returns the width of a number in the units of the picture.
double typesetWidth(const QString& number) {
    return QFontMetricsF(digitFont(100)).horizontalAdvance(number) / 100 * digitScale * typesetEm;
}

}  // namespace

TypesetEquation::TypesetEquation(Equation equation) : equation_(std::move(equation)), file_(qString(equation_.name)) {
    for (size_t i = 0; i < equation_.values.size(); ++i) {
        if (typesetWidth(printedNumber(equation_.values[i])) <= picture().boundsOnElement(slotName(i)).width() + 1.5)
            continue;
        file_ += "-wide";
        return;
    }
}

Equation TypesetEquation::withText(const std::string& text) {
    for (const auto& [name, plain] : equationTexts().items()) {
        if (plain == text) return {name};
    }
    return {};
}

QSvgRenderer& TypesetEquation::picture() const {
    static std::map<std::pair<QString, bool>, QSvgRenderer> pictures;
    QSvgRenderer& found = pictures[{file_, theme().dark}];
    if (!found.isValid())
        found.load(
            resource(":/equations/svg/" + file_ + ".svg").replace("currentColor", theme().text.name().toLatin1()));
    return found;
}

QString TypesetEquation::text() const {
    QString plain = qString(equationTexts().value(equation_.name, ""));
    for (size_t i = 0; i < equation_.values.size(); ++i)
        plain.replace(QString("{%1}").arg(i + 1), printedNumber(equation_.values[i]));
    return plain;
}

QSizeF TypesetEquation::size(double em) const {
    return isEmpty() ? QSizeF(0, 0) : picture().viewBoxF().size() * em / typesetEm;
}

void TypesetEquation::paint(QPainter& painter, const QRectF& box, double em) const {
    if (isEmpty()) return;
    const QRectF whole = picture().viewBoxF();
    const double scale =
        std::min({em / typesetEm, (box.width() - 4) / whole.width(), (box.height() - 4) / whole.height()});
    QRectF place({}, whole.size() * scale);
    place.moveCenter(box.center());
    picture().render(&painter, place);
    for (size_t i = 0; i < equation_.values.size(); ++i) {
        const QRectF slot = picture().boundsOnElement(slotName(i));
        const QString number = printedNumber(equation_.values[i]);
        const QFont font =
            digitFont(scale * digitScale * typesetEm * std::min(1.0, (slot.width() + 1.5) / typesetWidth(number)));
        // A slot's baseline is 1.5 points above its bottom.
        const QPointF middle =
            place.topLeft() + scale * (QPointF(slot.center().x(), slot.bottom() - 1.5) - whole.topLeft());
        painter.setFont(font);
        painter.setPen(theme().accent);
        painter.drawText(middle - QPointF(QFontMetricsF(font).horizontalAdvance(number) / 2, 0), number);
    }
}

EquationFigure::EquationFigure(int largest) : largest_(largest) {
    table = [this] { return Table{{"Equation"}, {{typeset_.text().toStdString()}}}; };
}

void EquationFigure::setEquation(const Equation& equation) {
    typeset_ = TypesetEquation(equation);
    setAccessibleDescription(typeset_.text());
    updateGeometry();
    update();
}

void EquationFigure::paintFigure(QPainter& painter, QSize size) {
    typeset_.paint(painter, QRectF({}, size), theme().dp(largest_));
}

QSize EquationFigure::sizeHint() const {
    return typeset_.size(theme().dp(std::min(largest_, 21))).toSize() + QSize(6, 6);
}

QSize EquationFigure::minimumSizeHint() const {
    return {100, qCeil(typeset_.size(theme().dp(15)).height()) + 6};
}

}  // namespace lexiscope

#include "tests/support/legibility.h"

#include <QAbstractItemModel>
#include <QHeaderView>
#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>
#include <QRegularExpression>
#include <QScrollArea>
#include <QStyleOptionComboBox>
#include <QTableView>

#include "views/plots/heat_map.h"
#include "views/plots/plot.h"
#include "views/widgets/card.h"
#include "views/widgets/text_figures.h"

namespace lexiscope::test {
namespace {

struct DrawnText {
    QString text;
    QPolygonF ink;
    QRectF clip;
    double pixels;
};

/// A device that notes where text is drawn, and draws nothing.
class TextRecorder : public QPaintDevice {
public:
    explicit TextRecorder(const QWidget& like) : like_(like) {}

    QPaintEngine* paintEngine() const override { return &engine_; }
    const std::vector<DrawnText>& drawn() const { return engine_.drawn; }
    const QString& words() const { return engine_.words; }

protected:
    int metric(PaintDeviceMetric which) const override {
        switch (which) {
            case PdmWidth: return like_.width();
            case PdmHeight: return like_.height();
            case PdmDepth: return 32;
            case PdmDevicePixelRatio: return 1;
            case PdmDevicePixelRatioScaled: return static_cast<int>(devicePixelRatioFScale());
            default: return like_.logicalDpiX();
        }
    }

private:
    struct Engine : QPaintEngine {
        Engine() : QPaintEngine(AllFeatures) {}

        bool begin(QPaintDevice* /*device*/) override { return true; }
        bool end() override { return true; }
        Type type() const override { return User; }
        void updateState(const QPaintEngineState& /*state*/) override {}
        void drawPath(const QPainterPath& /*path*/) override {}
        void drawPolygon(const QPointF* /*points*/, int /*count*/, PolygonDrawMode /*mode*/) override {}
        void drawPolygon(const QPoint* /*points*/, int /*count*/, PolygonDrawMode /*mode*/) override {}
        void drawPixmap(const QRectF& /*to*/, const QPixmap& /*pixmap*/, const QRectF& /*from*/) override {}
        void drawImage(const QRectF& /*to*/, const QImage& /*image*/, const QRectF& /*from*/,
                       Qt::ImageConversionFlags /*flags*/) override {}
        void drawTextItem(const QPointF& at, const QTextItem& item) override {
            if (item.text().trimmed().isEmpty()) return;
            const QTransform place = painter()->combinedTransform();
            // Glyphs may touch, so a pixel is taken off all round.
            const QRectF ink =
                QFontMetricsF(item.font()).tightBoundingRect(item.text()).translated(at).adjusted(1, 1, -1, -1);
            // Qt draws a word in parts where it needs a second typeface, as for a Greek letter.
            const bool continues = QLineF(std::exchange(pen, at + QPointF(item.width(), 0)), at).length() < 0.5;
            words += (continues ? "" : " ") + item.text();
            drawn.push_back(
                {item.text(), place.map(ink),
                 painter()->hasClipping() ? place.mapRect(painter()->clipBoundingRect()) : QRectF(-1e6, -1e6, 2e6, 2e6),
                 item.font().pixelSize() * std::sqrt(std::abs(place.determinant()))});
        }

        std::vector<DrawnText> drawn;
        QString words;
        QPointF pen{-1, -1};
    };

    const QWidget& like_;
    mutable Engine engine_;
};

template <typename Kind>
Kind* ancestorOf(QWidget* widget) {
    while (widget != nullptr && dynamic_cast<Kind*>(widget) == nullptr) widget = widget->parentWidget();
    return dynamic_cast<Kind*>(widget);
}

class ScreenReader {
public:
    ScreenReader(Legibility& result, QWidget& window, int leastPixels)
        : result_(result), window_(window), leastPixels_(leastPixels) {}

    void read(QWidget& widget) {
        widget_ = &widget;
        if (auto* card = dynamic_cast<Card*>(&widget)) return readCard(*card);
        if (auto* table = qobject_cast<QTableView*>(&widget)) return readTable(*table);
        if (dynamic_cast<PaintedFigure*>(&widget) != nullptr || dynamic_cast<Plot*>(&widget) != nullptr)
            return readFigure(static_cast<Figure&>(widget));
        readControl(widget);
    }

private:
    void fault(const QString& what, const QString& text) {
        const Card* card = ancestorOf<Card>(widget_);
        result_.faults << QString("%1: “%2”%3").arg(what, text.left(60), card != nullptr ? " on " + card->kind() : "");
    }

    void note(const QString& text, double pixels) {
        static const QRegularExpression flag(R"((^|[\s(])--[a-z])");
        if (text.contains(flag)) fault("A flag", text.mid(text.indexOf(flag)));
        if (pixels + 0.5 < leastPixels_) fault(QString("Only %1 pixels").arg(qRound(pixels)), text);
        result_.texts << text;
    }

    /// Checks that the widget lies within all its ancestors and over no other. Returns whether it is in view.
    bool place(const QString& name) {
        QRect box = widget_->rect();
        for (QWidget* inner = widget_; inner != &window_; inner = inner->parentWidget()) {
            QWidget* outer = inner->parentWidget();
            box.translate(inner->pos());
            if (outer->rect().adjusted(-1, -1, 1, 1).contains(box)) continue;
            // A card may scroll its own form up and down.
            const bool scrolls =
                qobject_cast<QScrollArea*>(outer->parentWidget()) != nullptr && ancestorOf<Card>(outer) != nullptr;
            if (!scrolls || box.right() > outer->width()) fault("Out of view", name);
            return false;
        }
        for (const auto& [other, otherName] : boxes_) {
            if (other.intersects(box.adjusted(2, 2, -2, -2))) fault("Over " + otherName.left(30), name);
        }
        boxes_.emplace_back(box, name);
        return true;
    }

    void readCard(const Card& card) {
        const bool hasContents = card.figure() != nullptr ? card.showsFigure() : card.layout()->count() > 4;
        if (!hasContents && card.message().trimmed().isEmpty()) fault("An empty card", card.accessibleName());
    }

    void readControl(QWidget& widget) {
        const auto* field = qobject_cast<QLineEdit*>(&widget);
        const QString text = field == nullptr          ? readableText(widget)
                             : field->text().isEmpty() ? field->placeholderText()
                                                       : field->text();
        if (text.trimmed().isEmpty() || !place(text)) return;
        note(text, widget.font().pixelSize());
        const int wanted = widget.fontMetrics().horizontalAdvance(text);
        bool fits = widget.height() >= widget.fontMetrics().height();
        if (const auto* label = qobject_cast<QLabel*>(&widget); label != nullptr && label->wordWrap()) {
            const QRect needed = label->fontMetrics().boundingRect(label->contentsRect(), Qt::TextWordWrap, text);
            fits = needed.height() <= label->height() + 2 && needed.width() <= label->width() + 1;
        } else if (const auto* combo = qobject_cast<QComboBox*>(&widget)) {
            QStyleOptionComboBox option;
            option.initFrom(combo);
            fits = fits &&
                   wanted <= combo->style()
                                 ->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, combo)
                                 .width();
        } else {
            fits = fits && (field != nullptr ? wanted + 22 : widget.sizeHint().width() - 2) <= widget.width();
        }
        if (!fits) fault("Clipped", text);
    }

    void readTable(const QTableView& table) {
        const QAbstractItemModel& model = *table.model();
        const QHeaderView& header = *table.horizontalHeader();
        const QRect view = table.viewport()->rect();
        if (!place("a table")) return;
        if (model.rowCount() == 0) fault("An empty table", table.accessibleName());
        if (model.rowCount() > 0 && view.height() < table.rowHeight(0) * std::min(2, model.rowCount()))
            fault("Under two rows", table.accessibleName());
        for (int column = 0; column < model.columnCount() && header.sectionViewportPosition(column) < view.width();
             ++column) {
            const QString heading = model.headerData(column, Qt::Horizontal).toString();
            const int width = header.sectionSize(column);
            note(heading, table.font().pixelSize());
            if (header.sectionViewportPosition(column) + width > view.width() + 1)
                fault("A column cut in two", heading);
            if (header.sectionSizeHint(column) - 6 > width) fault("A clipped heading", heading);
            for (int row = std::max(0, table.rowAt(0));
                 row < model.rowCount() && table.rowViewportPosition(row) + table.rowHeight(row) <= view.height() + 2;
                 ++row) {
                const QModelIndex index = model.index(row, column);
                const QString text = index.data().toString();
                note(text, table.font().pixelSize());
                // A long text may end in an ellipsis, since its tool tip has the rest, but a number may not.
                const bool isNumber = (index.data(Qt::TextAlignmentRole).toInt() & Qt::AlignRight) != 0;
                if (isNumber && table.fontMetrics().horizontalAdvance(text) + 12 > width)
                    fault("A clipped number", text);
            }
        }
    }

    static bool isElided(const Figure& figure, const QString& text) {
        static const QRegularExpression ellipsis(R"(\S…|^…$)");
        const auto* map = dynamic_cast<const HeatMap*>(&figure);
        const bool quotes = dynamic_cast<const ConcordanceFigure*>(&figure) != nullptr ||
                            dynamic_cast<const LinesFigure*>(&figure) != nullptr;
        return text.contains(ellipsis) && !quotes && !text.contains("“…") &&
               (map == nullptr || !(map->data().rows + map->data().columns).join(' ').contains(text));
    }

    void readFigure(Figure& figure) {
        if (!place(figure.accessibleName())) return;
        TextRecorder recorder(figure);
        QPainter painter(&recorder);
        figure.paintFigure(painter, figure.size());
        painter.end();
        const std::vector<DrawnText>& drawn = recorder.drawn();
        const Card* card = ancestorOf<Card>(&figure);
        result_.texts << recorder.words();
        if (drawn.empty() && card != nullptr && card->figure() == &figure)
            fault("An empty figure", figure.accessibleName());
        for (size_t i = 0; i < drawn.size(); ++i) {
            const auto& [text, ink, clip, pixels] = drawn[i];
            const QRectF box = ink.boundingRect();
            note(text, pixels);
            if (isElided(figure, text)) fault("Shortened", text);
            if (box.isValid() && !(clip & QRectF(figure.rect())).adjusted(-1, -1, 1, 1).contains(box))
                fault("Clipped", text);
            for (size_t j = 0; j < i; ++j) {
                if (box.intersects(drawn[j].ink.boundingRect()) && ink.intersects(drawn[j].ink))
                    fault("Over " + drawn[j].text, text);
            }
        }
    }

    Legibility& result_;
    QWidget& window_;
    int leastPixels_;
    QWidget* widget_ = nullptr;
    std::vector<std::pair<QRect, QString>> boxes_;
};

}  // namespace

Legibility::Legibility(QWidget& window, int leastPixels) {
    ScreenReader reader(*this, window, leastPixels);
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        // A notice floats over the page on purpose.
        if (widget->isVisible() && widget->window() == window.window() && widget->property("role") != "toast")
            reader.read(*widget);
    }
    faults.removeDuplicates();
}

bool Legibility::shows(const QString& words) const {
    const QRegularExpression whole(R"((?<![a-z]))" + QRegularExpression::escape(words) + R"((?![a-z]))",
                                   QRegularExpression::CaseInsensitiveOption);
    return texts.join(' ').replace(QChar::Nbsp, ' ').contains(whole);
}

}  // namespace lexiscope::test

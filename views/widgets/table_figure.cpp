#include "views/widgets/table_figure.h"

#include <QCoreApplication>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QShortcut>

#include "core/base/strings.h"
#include "views/theme/theme.h"
#include "views/widgets/controls.h"
#include "views/widgets/glossary.h"

namespace lexiscope {
namespace {

QIcon colourDot(int colour) {
    QPixmap dot(QSize(4, 4) * theme().dp(10));
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().runColour(colour));
    painter.drawEllipse(dot.rect());
    painter.end();
    QIcon icon(dot);
    icon.addPixmap(dot, QIcon::Selected);  // or the selection would tint it
    return icon;
}

}  // namespace

class TableFigure::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void replace(Table contents, std::vector<int> colours) {
        const bool sameShape = contents.columns == table_.columns && contents.rows.size() == table_.rows.size();
        if (!sameShape) beginResetModel();
        table_ = std::move(contents);
        colours_ = std::move(colours);
        numeric_.clear();
        for (size_t column = 0; column < table_.columns.size(); ++column) numeric_.push_back(table_.isNumeric(column));
        if (!sameShape) return endResetModel();
        if (!table_.rows.empty()) Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }

    const Table& table() const { return table_; }
    Qt::Alignment alignment(int column) const { return numeric_[column] ? Qt::AlignRight : Qt::AlignLeft; }
    int rowCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(table_.rows.size()); }
    int columnCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(table_.columns.size()); }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role == Qt::DecorationRole && index.column() == 0 && !colours_.empty())
            return colourDot(colours_[index.row()]);
        return describe(table_.rows[index.row()][index.column()].text, index.column(), role);
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || section >= columnCount({})) return {};
        if (role == Qt::ToolTipRole) return explanationsOf(termsIn(qString(table_.columns[section])));
        return describe(table_.columns[section], section, role);
    }

private:
    QVariant describe(const std::string& text, int column, int role) const {
        if (role == Qt::DisplayRole) return text.find("<0x") == std::string::npos ? qString(text) : visibleToken(text);
        if (role == Qt::ToolTipRole && text.size() > 10) return plainTip(qString(text));
        if (role == Qt::TextAlignmentRole) return static_cast<int>(alignment(column) | Qt::AlignVCenter);
        return {};
    }

    Table table_;
    std::vector<int> colours_;
    std::vector<bool> numeric_;
};

TableFigure::TableFigure(int wideColumn) : wideColumn_(wideColumn), model_(new Model(this)) {
    // A table scrolls, so its card's share of the page decides its height.
    view_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    view_->setModel(model_);
    view_->setShowGrid(false);
    view_->setMinimumHeight(1);
    view_->setWordWrap(false);
    view_->setTabKeyNavigation(false);
    view_->setSelectionBehavior(QAbstractItemView::SelectRows);
    view_->setSelectionMode(QAbstractItemView::SingleSelection);
    view_->verticalHeader()->hide();
    view_->horizontalHeader()->setHighlightSections(false);
    view_->horizontalHeader()->setResizeContentsPrecision(60);
    view_->horizontalHeader()->setTextElideMode(Qt::ElideRight);
    view_->viewport()->installEventFilter(this);
    setLayout(makeRow({view_}));
    table = [this] { return model_->table(); };
    connect(view_, &QTableView::clicked, this, [this](const QModelIndex& index) { Q_EMIT picked(index.row()); });
    auto* enter = new QShortcut(view_);
    enter->setKeys({Qt::Key_Return, Qt::Key_Enter});
    enter->setContext(Qt::WidgetShortcut);
    connect(enter, &QShortcut::activated, this, [this] {
        if (currentRow() >= 0) Q_EMIT picked(currentRow());
    });
}

void TableFigure::setTable(Table contents, std::vector<int> colours) {
    model_->replace(std::move(contents), std::move(colours));
    view_->setAccessibleName(accessibleName());
    fit();
}

void TableFigure::tightenRows() {
    tight_ = true;
    QScrollBar* bar = view_->verticalScrollBar();
    connect(bar, &QScrollBar::rangeChanged, bar, [bar](int, int most) { bar->setValue(most); });
}

void TableFigure::wrapRows() {
    wraps_ = true;
    view_->setWordWrap(true);
}

int TableFigure::rowHeight() const {
    if (tight_) return qCeil(theme().lineHeight(13)) + theme().dp(6);
    return wraps_ ? qCeil(2.6 * theme().textSize(13)) + theme().dp(6) : theme().dp(theme().presenting() ? 25 : 28);
}

void TableFigure::setCurrentRow(int row) {
    if (row != currentRow()) view_->setCurrentIndex(model_->index(row, 0));
}

void TableFigure::fit() {
    view_->setIconSize(QSize(1, 1) * theme().dp(10));
    view_->verticalHeader()->setDefaultSectionSize(rowHeight());
    QHeaderView& header = *view_->horizontalHeader();
    // Every column gets the width of its contents, within reason; if that is too much, the table scrolls.
    header.resizeSections(QHeaderView::ResizeToContents);
    std::vector<int> wide;
    for (int column = 0; column < header.count(); ++column) {
        const bool widens = wideColumn_ < 0 ? !model_->table().isNumeric(column) : column == wideColumn_;
        if (widens) wide.push_back(column);
        header.resizeSection(column, std::min(header.sectionSize(column),
                                              std::max(header.sectionSizeHint(column),
                                                       std::min(theme().dp(240), view_->viewport()->width() * 3 / 5))));
    }
    // Headings have more margin than they need, and give it up before the last column is cut.
    for (int column = 0; column < header.count() && header.length() > view_->viewport()->width(); ++column) {
        const int cells = static_cast<QAbstractItemView*>(view_)->sizeHintForColumn(column);
        const int size = header.sectionSize(column);
        header.resizeSection(column, std::clamp(cells, size - 6, size));
    }
    const int room = view_->viewport()->width();
    // Columns of text give up width next, the widest first, down to that of their headings.
    for (int least = theme().dp(220); least >= theme().dp(130) && header.length() > room; least -= theme().dp(10)) {
        for (int column = 0; column < header.count(); ++column) {
            if (!model_->table().isNumeric(column) && column > 0)
                header.resizeSection(
                    column, std::min(header.sectionSize(column), std::max(least, header.sectionSizeHint(column))));
        }
    }
    // The columns that fit fill the width, so that none is cut in two. The others are reached by scrolling.
    int fitting = 1;
    while (fitting < header.count() && header.sectionPosition(fitting) + header.sectionSize(fitting) <= room) ++fitting;
    std::erase_if(wide, [&](int column) { return column >= fitting; });
    if (wide.empty()) wide = {0};
    int spare = header.count() == 0 ? 0 : room - header.sectionPosition(fitting - 1) - header.sectionSize(fitting - 1);
    for (auto left = std::ssize(wide); const int column : wide) {
        const int share = spare / static_cast<int>(left--);
        header.resizeSection(column, header.sectionSize(column) + share);
        spare -= share;
    }
}

bool TableFigure::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) fit();
    if (event->type() == QEvent::MouseButtonDblClick && parentWidget() != nullptr)
        return QCoreApplication::sendEvent(parentWidget(), event);
    return false;
}

void TableFigure::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) fit();
}

QSize TableFigure::minimumSizeHint() const {
    return {200, 5 * rowHeight() / 2};
}

QSize TableFigure::exportSize() const {
    constexpr int mostRows = 60;
    return {view_->horizontalHeader()->length(), (1 + std::min(mostRows + 1, model_->rowCount({}))) * rowHeight()};
}

void TableFigure::paintFigure(QPainter& painter, QSize size) {
    const Theme& look = theme();
    const Table& contents = model_->table();
    const QHeaderView& header = *view_->horizontalHeader();
    const int room = std::max(1, size.height() / rowHeight() - 1);
    const int shown = model_->rowCount({}) <= room ? model_->rowCount({}) : room - 1;
    for (int line = 0; line <= shown; ++line) {
        const QRect row(0, line * rowHeight(), size.width(), rowHeight());
        for (int column = 0;
             column < header.count() && header.sectionPosition(column) + header.sectionSize(column) <= size.width();
             ++column) {
            const QRect box(header.sectionPosition(column) + 6, row.top(), header.sectionSize(column) - 12,
                            row.height());
            drawLine(painter, box, qString(line == 0 ? contents.columns[column] : contents.rows[line - 1][column].text),
                     look.font(line == 0 ? 12 : 13), line == 0 ? look.muted : look.text, model_->alignment(column));
        }
        painter.fillRect(QRect(row.bottomLeft(), row.bottomRight()), look.border);
    }
    if (const size_t rest = contents.rows.size() - shown; rest > 0) {
        drawLine(painter, QRect(6, (shown + 1) * rowHeight(), size.width(), rowHeight()),
                 qString("… and " + countOf(rest, "more row")), look.font(12), look.muted);
    }
}

}  // namespace lexiscope

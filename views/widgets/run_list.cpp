#include "views/widgets/run_list.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

#include "core/base/strings.h"
#include "core/runs/run_report.h"
#include "views/plots/figure.h"
#include "views/theme/theme.h"
#include "views/widgets/controls.h"

namespace lexiscope {

class RunList::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(RunList* list) : QStyledItemDelegate(list), list_(*list) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {100, theme().dp(54)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Theme& look = theme();
        const Run& run = list_.runs_.at(index.row());
        const bool chosen = std::ranges::count(list_.chosen_, run.id) > 0;
        const QRectF box = QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -2.5);
        const QColor colour = look.runColour(run.colour);
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(look.accent) : QPen(Qt::NoPen));
        painter->setBrush(chosen                                           ? look.tint(colour, 0.1)
                          : option.state.testFlag(QStyle::State_MouseOver) ? look.window
                                                                           : look.surface);
        painter->drawRoundedRect(box, 7, 7);

        const QRectF line(box.left() + look.dp(30), box.top() + look.dp(7), box.width() - look.dp(38), look.dp(18));
        painter->setPen(Qt::NoPen);
        painter->setBrush(colour);
        painter->drawEllipse(QPointF(box.left() + look.dp(16), line.center().y()), look.dp(5), look.dp(5));
        drawLine(*painter, line, qString(run.name), look.font(13, chosen ? QFont::DemiBold : QFont::Normal), look.text);
        drawLine(*painter, line.translated(0, look.dp(17)), qString(runHeadline(run)), look.font(11),
                 run.status == Status::Failed ? look.danger : look.muted);
        if (run.status != Status::Running) return;
        const QRectF track(line.left(), box.bottom() - look.dp(7), line.width(), 3);
        painter->fillRect(track, look.border);
        painter->fillRect(QRectF(track.topLeft(), QSizeF(track.width() * run.summary.fraction, track.height())),
                          colour);
    }

private:
    const RunList& list_;
};

RunList::RunList() {
    setAccessibleName("Runs");
    setItemDelegate(new Delegate(this));
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::TabFocus);
    setMouseTracking(true);
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(this, &QListWidget::clicked, this,
            [this](const QModelIndex& index) { Q_EMIT picked(std::string(runs_.at(index.row()).id)); });
}

void RunList::setRuns(const std::vector<Run>& runs, const std::vector<std::string>& chosen) {
    runs_ = runs;
    chosen_ = chosen;
    while (count() > std::ssize(runs_)) delete takeItem(count() - 1);
    while (count() < std::ssize(runs_)) addItem(QString());
    for (int row = 0; row < count(); ++row) {
        const Run& run = runs_[row];
        item(row)->setText(qString(fmt::format("{}, {}{}", run.name, runHeadline(run),
                                               std::ranges::count(chosen_, run.id) > 0 ? ", shown" : "")));
        item(row)->setToolTip(plainTip(qString(run.note.empty() ? run.name : run.name + ": " + run.note)));
    }
    viewport()->update();
}

void RunList::keyPressEvent(QKeyEvent* event) {
    const bool picks = event->key() == Qt::Key_Space || event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (!picks || currentRow() < 0) return QListWidget::keyPressEvent(event);
    Q_EMIT picked(std::string(runs_.at(currentRow()).id));
}

}  // namespace lexiscope

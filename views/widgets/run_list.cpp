#include "views/widgets/run_list.h"

#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>

#include "core/formats/rows.h"
#include "core/runs/run_report.h"
#include "views/plots/figure.h"
#include "views/theme/theme.h"
#include "views/widgets/controls.h"

namespace lexiscope {
namespace {

/// The width at the right of a row in which a click opens its menu.
constexpr int rowMenuWidth = 24;

}  // namespace

class RunList::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(RunList* list) : QStyledItemDelegate(list), list_(*list) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        return {100, theme().dp(index.row() < std::ssize(list_.rows_) && list_.rows_[index.row()].run ? 44 : 26)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Theme& look = theme();
        const Row& row = list_.rows_.at(index.row());
        const bool pointed = option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus);
        const bool chosen = row.run && list_.isChosen(*row.run);
        QRectF box = QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -1.5);
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(look.accent) : QPen(Qt::NoPen));
        painter->setBrush(chosen    ? look.tint(look.runColour(list_.contents_.runs[*row.run].colour), 0.12)
                          : pointed ? look.window
                                    : look.surface);
        painter->drawRoundedRect(box, 7, 7);
        if (pointed) {
            box.setRight(box.right() - look.dp(rowMenuWidth - 4));
            drawLine(*painter, {box.right(), box.top(), 1.0 * look.dp(rowMenuWidth - 6), box.height()}, "⋯",
                     look.font(14), look.text, Qt::AlignHCenter, Qt::ElideNone);
        }
        row.run ? paintRun(*painter, box, row, chosen) : paintHeading(*painter, box, row);
    }

private:
    void paintHeading(QPainter& painter, const QRectF& box, const Row& row) const {
        const Theme& look = theme();
        const QPointF at(box.left() + look.dp(10), box.center().y());
        const double arm = look.dp(3);
        const QPolygonF arrow = list_.isFolded(row.group)
                                    ? QPolygonF({{-arm / 2, -arm}, {arm / 2, 0}, {-arm / 2, arm}})
                                    : QPolygonF({{-arm, -arm / 2}, {0, arm / 2}, {arm, -arm / 2}});
        painter.setPen(QPen(look.muted, 1.5));
        painter.drawPolyline(arrow.translated(at));
        const QString count = QString::number(list_.groups_[row.group].members.size());
        const QRectF line = box.adjusted(look.dp(20), 0, -look.dp(6), 0);
        drawLine(painter, line, count, look.font(11), look.muted, Qt::AlignRight);
        drawLine(painter, line.adjusted(0, 0, -look.textWidth(count + ' ', 11), 0), row.label,
                 look.font(12, QFont::DemiBold), look.muted);
    }

    void paintRun(QPainter& painter, const QRectF& box, const Row& row, bool chosen) const {
        const Theme& look = theme();
        const Run& run = list_.contents_.runs[*row.run];
        const QRectF line(box.left() + look.dp(22), box.top() + look.dp(3), box.width() - look.dp(26), look.dp(18));
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.runColour(run.colour));
        painter.drawEllipse(QPointF(box.left() + look.dp(11), line.center().y()), look.dp(5), look.dp(5));
        drawLine(painter, line, row.label, look.font(13, chosen ? QFont::DemiBold : QFont::Normal), look.text,
                 Qt::AlignLeft, Qt::ElideMiddle);
        drawLine(painter, line.translated(0, look.dp(16)), qString(runHeadline(run)), look.font(11),
                 run.status == Status::Failed ? look.danger : look.muted);
        if (run.status != Status::Running) return;
        const QRectF track(line.left(), box.bottom() - 3, line.width(), 2);
        painter.fillRect(track, look.border);
        painter.fillRect(QRectF(track.topLeft(), QSizeF(track.width() * run.summary.fraction, track.height())),
                         look.runColour(run.colour));
    }

    const RunList& list_;
};

RunList::RunList() {
    setAccessibleName("Runs");
    setItemDelegate(new Delegate(this));
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::TabFocus);
    setMouseTracking(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void RunList::setContents(Contents contents) {
    const bool otherChoice = contents.chosen != contents_.chosen || contents.runs.size() != contents_.runs.size();
    contents_ = std::move(contents);
    groups_ = groupRuns(contents_.runs, contents_.flags);
    listRows();
    if (otherChoice) revealChosen();
}

void RunList::setSearch(const std::string& search) {
    search_ = trimmed(search);
    listRows();
    search_.empty() ? revealChosen() : scrollToTop();
}

bool RunList::isFolded(size_t group) const {
    if (!search_.empty()) return false;
    if (const auto chosen = folded_.find(groups_[group].key); chosen != folded_.end()) return chosen->second;
    using enum RunGroup::Kind;
    const RunGroup::Kind kind = groups_[group].kind;
    // A lesson is open only where there is nothing else to see, and a sweep only while it is among the newest.
    return kind == Hidden || (kind == Lesson && groups_.size() > 1) ||
           ((kind == Sweep || kind == Seeds) && (group > 1 || groups_[group].members.size() > 8));
}

void RunList::listRows() {
    rows_.clear();
    for (size_t group = 0; group < groups_.size(); ++group) {
        const size_t first = rows_.size();
        for (const auto& [index, label] : groups_[group].members) {
            const Run& run = contents_.runs[index];
            const auto task = contents_.tasks.find(run.id);
            if (!matchesSearch(run, search_) || (isFolded(group) && !isChosen(index))) continue;
            rows_.push_back(
                {group, index,
                 qString(label == run.name && task != contents_.tasks.end() ? nameWithTask(run, task->second)
                                                                            : label)});
        }
        if (groups_[group].kind != RunGroup::Kind::Single && (search_.empty() || rows_.size() > first))
            rows_.insert(rows_.begin() + static_cast<ptrdiff_t>(first),
                         {group, std::nullopt, qString(groups_[group].title)});
    }
    while (count() > std::ssize(rows_)) delete takeItem(count() - 1);
    while (count() < std::ssize(rows_)) addItem(QString());
    for (int i = 0; const Row& row : rows_) {
        const Run* run = row.run ? &contents_.runs[*row.run] : nullptr;
        item(i)->setText(run == nullptr ? row.label + (isFolded(row.group) ? ", folded" : "")
                                        : qString(fmt::format("{}, {}{}", run->name, runHeadline(*run),
                                                              isChosen(*row.run) ? ", shown" : "")));
        item(i++)->setToolTip(plainTip(
            run == nullptr ? row.label : qString(run->note.empty() ? run->name : run->name + ": " + run->note)));
    }
    scheduleDelayedItemsLayout();
}

void RunList::revealChosen() {
    // The run that was chosen last matters most, so it is scrolled to last.
    for (const std::string& id : contents_.chosen) {
        const auto row = std::ranges::find_if(
            rows_, [&](const Row& each) { return each.run && contents_.runs[*each.run].id == id; });
        if (row != rows_.end()) scrollToItem(item(static_cast<int>(row - rows_.begin())));
    }
}

void RunList::pickBestMatch() {
    const auto rank = [this](const Row& row) {
        if (!row.run) return 3;
        const QString name = qString(contents_.runs[*row.run].name);
        return name.compare(qString(search_), Qt::CaseInsensitive) == 0 ? 0
               : name.contains(qString(search_), Qt::CaseInsensitive)   ? 1
                                                                        : 2;
    };
    const auto best = std::ranges::min_element(rows_, {}, rank);
    if (best != rows_.end() && best->run && !isChosen(*best->run))
        Q_EMIT picked(std::string(contents_.runs[*best->run].id));
}

void RunList::activate(int row) {
    const Row& own = rows_.at(row);
    if (own.run) return Q_EMIT picked(std::string(contents_.runs[*own.run].id));
    const bool folded = isFolded(own.group);
    folded_[groups_[own.group].key] = !folded;
    listRows();
}

void RunList::showMenu(int row, QPoint where) {
    const Row& own = rows_.at(row);
    std::vector<std::string> ids;
    for (const RunGroup::Member& member : groups_[own.group].members) {
        if (!own.run || own.run == member.run) ids.push_back(contents_.runs[member.run].id);
    }
    const bool pinned = contents_.flags.pinned.contains(ids.front());
    const bool hidden = contents_.flags.hidden.contains(ids.front());
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(own.run ? "Show only this" : "Show only these", this, [this, ids] { Q_EMIT onlyWanted(ids); });
    menu->addAction(pinned ? "Unpin" : "Pin to the top", this,
                    [=, this] { Q_EMIT flagged(ids, RunFlags::Flag::Pinned, !pinned); });
    menu->addAction(hidden ? "Unhide" : "Hide", this,
                    [=, this] { Q_EMIT flagged(ids, RunFlags::Flag::Hidden, !hidden); });
    menu->popup(where);
}

void RunList::mouseReleaseEvent(QMouseEvent* event) {
    const int row = indexAt(event->position().toPoint()).row();
    QListWidget::mouseReleaseEvent(event);
    if (row < 0 || event->button() != Qt::LeftButton) return;
    event->position().x() > viewport()->width() - theme().dp(rowMenuWidth)
        ? showMenu(row, event->globalPosition().toPoint())
        : activate(row);
}

void RunList::contextMenuEvent(QContextMenuEvent* event) {
    const int row = event->reason() == QContextMenuEvent::Keyboard ? currentRow() : indexAt(event->pos()).row();
    if (row >= 0) showMenu(row, event->globalPos());
}

void RunList::keyPressEvent(QKeyEvent* event) {
    const bool picks = event->key() == Qt::Key_Space || event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    picks&& currentRow() >= 0 ? activate(currentRow()) : QListWidget::keyPressEvent(event);
}

void RunList::resizeEvent(QResizeEvent* event) {
    QListWidget::resizeEvent(event);
    if (search_.empty()) revealChosen();
}

}  // namespace lexiscope

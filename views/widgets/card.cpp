#include "views/widgets/card.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QFileDialog>
#include <QMenu>
#include <QRegularExpression>
#include <QSize>
#include <QSizePolicy>

#include "core/base/strings.h"
#include "core/download/hub.h"
#include "views/widgets/busy_bar.h"

namespace lexiscope {

Card::Card(const QString& title, Figure* figure, Task::Stale stale)
    : kind_(title), figure_(figure), task_(nullptr, stale) {
    setObjectName("card");
    setLayout(column_);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    column_->addLayout(makeColumn({makeRow({{title_, 1}, retry_, export_}), caption_}, 0, {0, 0, 0, 4}));
    title_->setMinimumHeight(24);
    title_->installEventFilter(this);
    auto* busy = new BusyBar(task_);
    column_->addWidget(busy);
    message_->setAlignment(Qt::AlignCenter);
    column_->addWidget(message_, 1);
    if (figure_ != nullptr) column_->addWidget(figure_, 1);
    column_->addWidget(note_);
    for (QWidget* widget : std::initializer_list<QWidget*>{caption_, note_, message_, retry_}) widget->hide();
    export_->setHidden(figure_ == nullptr);
    setTitle(title);

    auto* menu = new QMenu(this);
    for (const auto& [suffix, description] : {std::pair{"svg", "SVG drawing"},
                                              {"pdf", "PDF document"},
                                              {"png", "PNG image"},
                                              {"csv", "CSV data"},
                                              {"tex", "LaTeX table"}}) {
        menu->addAction(QString(description) + "…", this,
                        [this, end = suffix, name = description] { askAndExport(end, name); });
    }
    QAction* copy = menu->addAction("Copy as command", this,
                                    [this] { QApplication::clipboard()->setText(qString(join(commands(), "\n"))); });
    connect(menu, &QMenu::aboutToShow, this, [this, copy] { copy->setVisible(!commands().empty()); });
    export_->setMenu(menu);

    const auto offerRetry = [this](const QString& message, const char* role) {
        replaceFigure(message, role);
        missing_.clear();
        retry_->setText("Try again");
        retry_->setAccessibleName(retry_->text());
        retry_->show();
    };
    connect(&task_, &Task::downloadMissed, this, [this](const std::string& source) {
        missing_ = source;
        retry_->setText("Download the same revision");
        retry_->setAccessibleName(retry_->text());
    });
    connect(&task_, &Task::failed, this, [offerRetry](const QString& message) { offerRetry(message, "error"); });
    connect(busy, &BusyBar::cancelled, this, [offerRetry] { offerRetry("Cancelled.", "muted"); });
}

void Card::retry() {
    if (missing_.empty()) return reload_();
    task_.start([source = missing_](const Progress& progress) { return downloadFromHub(source, progress); },
                [this](const auto&) {
                    // Reload the other cards that were missing the same download.
                    for (QWidget* widget : window()->findChildren<QWidget*>()) {
                        auto* card = dynamic_cast<Card*>(widget);
                        if (card != nullptr && card != this && card->missing_ == missing_ && !card->retry_->isHidden())
                            card->reload_();
                    }
                    reload_();
                });
}

void Card::setTitle(const QString& title) {
    setAccessibleName(title);
    fitTitle();
    export_->setAccessibleName("Export " + title);
    if (figure_ != nullptr) figure_->setAccessibleName(title);
}

void Card::fitTitle() {
    const int room = title_->isVisible() ? title_->width() : INT_MAX;
    title_->setText(title_->fontMetrics().elidedText(accessibleName(), Qt::ElideRight, room));
    title_->setToolTip(title_->text() == accessibleName() ? QString() : plainTip(accessibleName()));
}

bool Card::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::Show || event->type() == QEvent::FontChange)
        fitTitle();
    return false;
}

void Card::lead(std::vector<Card*> followers) {
    followers_ = std::move(followers);
    for (Card* follower : followers_) follower->leader_ = this;
}

void Card::addAbove(QWidget* widget) {
    column_->insertWidget(column_->indexOf(message_), widget);
}

void Card::addBelow(QWidget* widget, int stretch) {
    column_->addWidget(widget, stretch);
}

void Card::showFigure() {
    message_->hide();
    retry_->hide();
    export_->setEnabled(true);
    if (figure_ != nullptr) figure_->show();
    for (Card* follower : followers_) follower->showFigure();
}

void Card::showMessage(const QString& message, const char* role) {
    task_.cancel();
    inputs_ = {};
    retry_->hide();
    replaceFigure(message, role);
}

void Card::replaceFigure(const QString& message, const char* role) {
    showText(message_, message, role);
    commands_.clear();
    note_->hide();
    export_->setEnabled(false);
    if (figure_ != nullptr) figure_->hide();
    for (Card* follower : followers_) {
        follower->setCaption({});
        follower->showMessage(" ");  // a blank message keeps the title at the top
    }
}

void Card::askAndExport(const QString& suffix, const QString& description) {
    const QString stem =
        accessibleName().toLower().replace(QRegularExpression(R"([^\p{L}\p{N}]+)"), " ").trimmed().replace(' ', '-');
    QFileDialog dialog(this, "Export", stem + '.' + suffix, QString("%1 (*.%2)").arg(description, suffix));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    if (dialog.exec() != QDialog::Accepted) return;
    if (const auto failure = failureOf([&] { exportTo(dialog.selectedFiles().front().toStdString()); })) {
        showText(message_, qString(*failure), "error");
    } else {
        message_->hide();
    }
}

Plate Card::plate() const {
    QStringList lines{caption_->text(), note_->isHidden() ? "" : note_->text()};
    lines.removeAll("");
    const QSize wanted = figure_->exportSize();
    // Paper cannot be scrolled, so a low table gets room for some rows.
    const int height = std::min(wanted.height(), std::max(figure_->height(), 240));
    return {*figure_, {wanted.width(), height}, accessibleName(), lines.join('\n')};
}

void Card::exportTo(const Path& path) {
    // The note holds the figure's caveats, so it is exported too.
    QStringList lines{caption_->text(), note_->isHidden() ? "" : note_->text(), exportNote_};
    lines.removeAll("");
    exportFigure(*figure_, accessibleName(), lines.join('\n'), path);
}

}  // namespace lexiscope

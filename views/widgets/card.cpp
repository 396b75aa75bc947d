#include "views/widgets/card.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QCoreApplication>
#include <QDialog>
#include <QFileDialog>
#include <QMenu>
#include <QRegularExpression>
#include <QSize>
#include <QSizePolicy>

#include "core/base/strings.h"
#include "core/download/hub.h"
#include "views/theme/theme.h"
#include "views/widgets/busy_bar.h"
#include "views/widgets/export_dialog.h"
#include "views/widgets/form_words.h"
#include "views/widgets/glossary.h"

namespace lexiscope {

Card::Card(const QString& title, Figure* figure, Task::Stale stale)
    : kind_(title), figure_(figure), task_(nullptr, stale) {
    setObjectName("card");
    setLayout(column_);
    QPushButton* terms = makeIconButton("terms", "Explain the terms (F1)", [this] { explainTerms(); });
    QPushButton* larger = makeIconButton("enlarge", "Fill the window (F11)", [this] { enlarge(); });
    // The keys reach both, and Tab would take too long through every card's.
    for (QPushButton* button : {terms, larger}) button->setFocusPolicy(Qt::NoFocus);
    header_ = makeRow({{title_, 1}, retry_, terms, larger, export_}, 0);
    column_->addLayout(makeColumn({header_, caption_}, 0, {0, 0, 0, 2}));
    auto* busy = new BusyBar(task_);
    column_->addWidget(busy);
    message_->setAlignment(Qt::AlignCenter);
    column_->addWidget(message_, 1);
    if (figure_ != nullptr) column_->addWidget(figure_, 1);
    column_->addWidget(note_);
    for (QWidget* widget : std::initializer_list<QWidget*>{caption_, note_, message_, retry_}) widget->hide();
    export_->setHidden(figure_ == nullptr);
    setTitle(title);

    export_->setMenu(makeExportMenu());
    connect(&exporting_, &Task::failed, this, [this](const QString& message) { showText(message_, message, "error"); });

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

QMenu* Card::makeExportMenu() {
    auto* menu = new QMenu(this);
    menu->addAction("Figure for a slide or a paper…", this, [this] {
        if (ExportDialog(this, *figure_, accessibleName(), exportedCaption()).exec() == QDialog::Accepted)
            reportExport("Saved");
    });
    menu->addAction("Copy image", this, [this] {
        exporting_.start(
            [drawing = RecordedFigure(*figure_, figureShapes.front())](const Progress&) { return drawing.image(); },
            [this](const QImage& image) {
                QApplication::clipboard()->setImage(image);
                reportExport("Copied");
            });
    });
    menu->addAction("CSV data…", this, [this] { askAndExportData("csv", "CSV data"); });
    menu->addAction("LaTeX table…", this, [this] { askAndExportData("tex", "LaTeX table"); });
    QAction* copy = menu->addAction("Copy as command", this,
                                    [this] { QApplication::clipboard()->setText(qString(join(commands(), "\n"))); });
    connect(menu, &QMenu::aboutToShow, this, [this, copy] { copy->setVisible(!commands().empty()); });
    return menu;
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
    title_->setText(title);
    export_->setAccessibleName("Export " + title);
    if (figure_ != nullptr) figure_->setAccessibleName(title);
}

void Card::setNote(const QString& note, const char* role) {
    showText(note_, inFormWords(note), role);
}

void Card::enlarge() {
    // The card changes its parent, which must not happen while it is handling a click.
    QCoreApplication::postEvent(window(), new EnlargeEvent(this));
}

void Card::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    enlarge();
}

void Card::explainTerms() {
    QStringList texts;
    for (const QWidget* child : findChildren<QWidget*>()) {
        if (child->isVisible()) texts << readableText(*child);
    }
    if (showsFigure()) texts << qString(join(figure_->table().columns, ", ")).left(400);
    std::vector<const GlossaryTerm*> terms = termsIn(texts.join('\n'));
    terms.resize(std::min<size_t>(terms.size(), theme().presenting() ? 8 : 14));
    auto* popup =
        new QLabel(terms.empty() ? "This card uses no technical term." : explanationsOf(terms), this, Qt::Popup);
    popup->setObjectName("popup");
    popup->setAttribute(Qt::WA_DeleteOnClose);
    popup->setWordWrap(true);
    popup->setMargin(theme().dp(12));
    popup->ensurePolished();
    popup->resize(theme().dp(560), popup->heightForWidth(theme().dp(560)));
    const QPoint wanted = mapTo(window(), title_->geometry().bottomLeft());
    popup->move(window()->mapToGlobal(QPoint(std::min(wanted.x(), window()->width() - popup->width()),
                                             std::max(0, std::min(wanted.y(), window()->height() - popup->height())))));
    popup->show();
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
    showText(message_, inFormWords(message), role);
    commands_.clear();
    note_->hide();
    export_->setEnabled(false);
    if (figure_ != nullptr) figure_->hide();
    for (Card* follower : followers_) {
        follower->setCaption({});
        follower->showMessage(message);
        follower->explainLeader();
    }
}

void Card::showEvent(QShowEvent* /*event*/) {
    explainLeader();
}

void Card::explainLeader() {
    if (leader_ == nullptr || leader_->showsFigure() || leader_->message().isEmpty()) return;
    // When the leader is in view, its message need not be repeated.
    showText(message_,
             leader_->isVisibleTo(window()) ? QString("This follows from “%1”.").arg(leader_->accessibleName())
                                            : leader_->message(),
             "muted");
}

void Card::askAndExportData(const QString& suffix, const QString& description) {
    const std::optional<Path> path = askWhereToExport(this, accessibleName(), suffix, description);
    if (!path) return;
    exporting_.start(
        [table = figure_->table(), file = *path](const Progress&) {
            writeTableFile(table, file);
            return true;
        },
        [this](bool) { reportExport("Saved"); });
}

void Card::reportExport(const QString& outcome) {
    if (showsFigure()) message_->hide();
    export_->setText(outcome);
    QTimer::singleShot(2000, export_, [this] { export_->setText("Export"); });
}

Plate Card::plate() const {
    QStringList lines{caption_->text(), note_->isHidden() ? "" : note_->text()};
    lines.removeAll("");
    const QSize wanted = figure_->exportSize();
    // Paper cannot be scrolled, so a low table gets room for some rows.
    const int height = std::min(wanted.height(), std::max(figure_->height(), 240));
    return {*figure_, {wanted.width(), height}, accessibleName(), lines.join('\n')};
}

QString Card::exportedCaption() const {
    QStringList lines{accessibleName(), caption_->text(), note_->isHidden() ? "" : note_->text(), exportNote_};
    lines.removeAll("");
    return lines.join('\n');
}

void Card::exportTo(const Path& path, const FigureShape& shape) {
    namesTableFile(path) ? writeTableFile(figure_->table(), path) : RecordedFigure(*figure_, shape).write(path);
}

}  // namespace lexiscope

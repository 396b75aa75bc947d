#include "views/window/main_window.h"

#include <QApplication>
#include <QByteArray>
#include <QClipboard>
#include <QCloseEvent>
#include <QEventLoop>
#include <QFileDialog>
#include <QHelpEvent>
#include <QInputDialog>
#include <QKeySequence>
#include <QMenu>
#include <QMessageBox>
#include <QScreen>
#include <QShortcut>
#include <QSizeF>
#include <QToolTip>

#include "views/pages/attention/attention_page.h"
#include "views/pages/compare/compare_page.h"
#include "views/pages/data/data_page.h"
#include "views/pages/home/home_page.h"
#include "views/pages/inside/inside_page.h"
#include "views/pages/layers/layers_page.h"
#include "views/pages/lessons/lessons_page.h"
#include "views/pages/predict/predict_page.h"
#include "views/pages/tasks/tasks_page.h"
#include "views/pages/train/train_page.h"
#include "views/pages/words/words_page.h"
#include "views/theme/theme.h"
#include "views/widgets/fitting_scroll_area.h"
#include "views/widgets/form_words.h"
#include "views/widgets/glossary.h"
#include "views/window/about.h"

namespace lexiscope {
namespace {

constexpr const char* viewFilter = "Lexiscope views (*.json)";

struct PageKind {
    const char* name;
    Page* (*make)(Session&);
};

template <typename Kind>
Page* makePage(Session& session) {
    return new Kind(session);
}

constexpr std::array<PageKind, 11> pageKinds{{{"home", makePage<HomePage>},
                                              {"data", makePage<DataPage>},
                                              {"train", makePage<TrainPage>},
                                              {"words", makePage<WordsPage>},
                                              {"compare", makePage<ComparePage>},
                                              {"predict", makePage<PredictPage>},
                                              {"attention", makePage<AttentionPage>},
                                              {"inside", makePage<InsidePage>},
                                              {"layers", makePage<LayersPage>},
                                              {"tasks", makePage<TasksPage>},
                                              {"lessons", makePage<LessonsPage>}}};

bool presenting() {
    return theme().presenting();
}

}  // namespace

MainWindow::MainWindow(Session& session)
    : session_(session),
      sideBar_(new SideBar(session, pageNames())),
      lesson_(new LessonView(session, [this](const std::string& name) -> Page& { return page(name); })),
      spotlight_(new Spotlight(session, pageNames())) {
    setWindowTitle("Lexiscope");
    setWindowIcon(themedIcon("lexiscope"));
    column_->addWidget(makeHeader());
    addShortcuts();
    auto* scroll = new FittingScrollArea(wrapLayout(column_));
    column_->setContentsMargins(20, 14, 20, 16);
    frame_ = wrapLayout(makeRow({sideBar_, scroll}, 0));
    setCentralWidget(wrapLayout(makeRow({frame_, lesson_, spotlight_}, 0)));
    lesson_->hide();

    toast_->setParent(this);
    toast_->hide();
    toastTimer_.setSingleShot(true);
    rememberTimer_.setSingleShot(true);
    rememberTimer_.setInterval(1000);
    connect(&toastTimer_, &QTimer::timeout, toast_, &QWidget::hide);
    connect(&rememberTimer_, &QTimer::timeout, this, &MainWindow::remember);
    connect(&session, &Session::notice, this, [this](const QString& text) { showNotice(inFormWords(text)); });
    connect(&session, &Session::changed, this, [this] { showRuns(); });
    connect(&session, &Session::navigate, this, [this](const ViewState& view) {
        if (const auto failure = failureOf([&] { open(view); })) showNotice(qString(*failure));
    });
    connect(&session, &Session::teach, this, [this](const Preparation& preparation, size_t step, bool present) {
        teach(preparation, step);
        if (present != presenting()) togglePresenting();
    });
    connect(lesson_, &LessonView::closeWanted, this, &MainWindow::leaveLesson);
    connect(lesson_, &LessonView::saveWanted, this, [this](const Page& shown) { saveView(shown, false); });
    connect(&session.trainers(), &TrainerQueue::ended, this, [this] {
        if (closing_ && session_.trainers().currentRuns().empty()) close();
    });
    connect(spotlight_, &Spotlight::pageChosen, this, &MainWindow::showPage);
    connect(spotlight_, &Spotlight::closeWanted, this,
            [this] { presenting() ? togglePresenting() : showPage(std::string(current_->name())); });
    connect(sideBar_, &SideBar::pageChosen, this, &MainWindow::showPage);
    connect(sideBar_, &SideBar::searchWanted, this, &MainWindow::openPalette);
    connect(sideBar_, &SideBar::themeToggled, this, [this] { setLook(!theme().dark, presenting()); });
    connect(sideBar_, &SideBar::aboutWanted, this, [this] { showAbout(this, qString(session_.folder().string())); });
    showPage("home");
}

std::vector<std::string> MainWindow::pageNames() {
    std::vector<std::string> names(pageKinds.size());
    std::ranges::transform(pageKinds, names.begin(), &PageKind::name);
    return names;
}

void MainWindow::addShortcuts() {
    for (const std::string& name : pageNames())
        new QShortcut(pageShortcut(name, pageNames()), this, [this, name] { showPage(name); });
    new QShortcut(Qt::Key_Escape, this, [this] {
        if (lesson_->isOpen()) return lesson_->isEnlarged() ? lesson_->toggleEnlarged({}) : leaveLesson();
        if (spotlight_->isOpen()) Q_EMIT spotlight_->closeWanted();
    });
    new QShortcut(Qt::Key_F1, this, [this] {
        if (Card* card = cardInHand()) card->explainTerms();
    });
    new QShortcut(Qt::Key_F5, this, [this] { togglePresenting(); });
    new QShortcut(Qt::Key_F11, this, [this] {
        if (Card* card = cardInHand()) toggleEnlarged(*card);
    });
    new QShortcut(QKeySequence("Ctrl+K"), this, [this] { openPalette(); });
    new QShortcut(QKeySequence::Quit, this, [this] { close(); });
}

bool MainWindow::event(QEvent* event) {
    if (event->type() == Card::EnlargeEvent::eventType) {
        if (Card* card = static_cast<Card::EnlargeEvent*>(event)->card; card != nullptr && card->isVisible())
            toggleEnlarged(*card);
        return true;
    }
    if (event->type() != QEvent::ToolTip) return QMainWindow::event(event);
    // The event gets here if nothing under the pointer has a tool tip of its own.
    const auto* help = static_cast<QHelpEvent*>(event);
    QWidget* pointed = childAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       pointed != nullptr ? explanationsOf(termsIn(readableText(*pointed))) : QString(), pointed);
    return true;
}

QWidget* MainWindow::makeHeader() {
    QPushButton* save = makeButton("Save view", "link");
    auto* menu = new QMenu(this);
    menu->addAction("Save in the workspace…", QKeySequence::Save, this, [this] { saveView(*current_, false); });
    menu->addAction("Save to a file…", this, [this] { saveView(*current_, true); });
    menu->addAction("Open a view file…", QKeySequence::Open, this, &MainWindow::openViewFile);
    save->setMenu(menu);
    QPushButton* copy = makeButton("Copy as command", "link", [this] {
        const std::vector<std::string> commands = current_->commands();
        if (commands.empty()) return showNotice("This page shows nothing yet.");
        QApplication::clipboard()->setText(qString(join(commands, "\n")));
        showNotice(qString("Copied: " + join(commands, "\n")));
    });
    QPushButton* present = makeButton("Present", "link", [this] { togglePresenting(); });
    return wrapLayout(
        makeColumn({makeRow({title_, nullptr, offer_, save, copy, present}, 4), question_, caveat_, training_}, 2));
}

void MainWindow::showRuns() {
    sideBar_->showPage(*current_);
    spotlight_->refresh();
    showText(caveat_, qString(current_->caveat()), "warning");
    const std::vector<Run> shown = current_->shownRuns();
    const bool onlyStarters = !shown.empty() && std::ranges::all_of(shown, &Run::isStarter);
    const std::optional<Offer> offer = onlyStarters ? current_->offer() : std::nullopt;
    offer_->setVisible(offer.has_value());
    if (offer) offer_->setToolTip(offer->label + " on the built-in text, to compare with the starter model");
}

Page& MainWindow::page(const std::string& name) {
    if (pages_.contains(name)) return *pages_.at(name);
    const auto kind = std::ranges::find(pageKinds, name, &PageKind::name);
    if (kind == pageKinds.end())
        throw UsageError("There is no page {}. Choose from {}.", inQuotes(name), join(pageNames(), ", "));
    Page* made = pages_[name] = kind->make(session_);
    made->hide();
    column_->addWidget(made, 1);
    if (const auto left = unopened_.extract(name)) made->open(left.mapped());
    connect(made, &Page::viewChanged, this, [this] { showRuns(); });
    connect(made, &Page::viewChanged, &rememberTimer_, qOverload<>(&QTimer::start));
    return *made;
}

void MainWindow::open(const ViewState& view) {
    page(view.page).open(view);
    showPage(view.page);
}

void MainWindow::teach(const Preparation& preparation, size_t step) {
    if (preparation.lesson().steps.empty()) throw Error("{} has no steps.", inQuotes(preparation.lesson().title));
    spotlight_->end();
    current_->hide();
    frame_->hide();
    lesson_->show();
    lesson_->begin(preparation, step);
}

void MainWindow::receive(const std::vector<Path>& bundles) {
    showPage("home");
    static_cast<HomePage&>(page("home")).receive(bundles);
}

void MainWindow::leaveLesson() {
    ViewState view = page("lessons").state();
    view.choices["step"] = lesson_->step() + 1;
    open(view);
    if (presenting()) togglePresenting();
}

void MainWindow::togglePresenting() {
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, !presenting()));
    setLook(theme().dark, !presenting());
}

void MainWindow::showPage(const std::string& name) {
    session_.stopWaiting();
    lesson_->end();
    lesson_->hide();
    spotlight_->end();
    frame_->setVisible(!presenting());
    if (current_ != nullptr && current_->name() != name) current_->hide();
    current_ = &page(name);
    title_->setText(current_->title());
    question_->setText(current_->question());
    if (presenting()) {
        spotlight_->open(*current_, {});
    } else {
        current_->show();
        current_->setFocus();
    }
    showRuns();
    rememberTimer_.start();
}

void MainWindow::setLook(bool dark, bool present) {
    // A presentation fills the screen, so its type follows the screen's size.
    const QSizeF room = isFullScreen() ? screen()->size() : size();
    const bool changes = present != presenting();
    applyTheme(dark, !present ? 1
                              : Theme::leastPresentedScale *
                                    std::clamp(std::min(room.width() / 1280, room.height() / 720), 1.0, 3.0));
    // Only these are on show in a presentation, and the cards that they borrow take on their size.
    for (QWidget* widget : std::initializer_list<QWidget*>{spotlight_, lesson_, toast_}) applyScale(*widget);
    // An enlarged card is the one to present.
    if (changes && !lesson_->isOpen() && !(present && spotlight_->isOpen())) showPage(std::string(current_->name()));
    Q_EMIT session_.changed();  // curves carry the theme's colours
    rememberTimer_.start();
}

bool MainWindow::isSettled() const {
    return !Task::anyBusy() && !session_.isChanging();
}

void MainWindow::settle() const {
    // One answer may lead to another question, so the window must stay quiet for a moment.
    QEventLoop loop;
    QTimer timer;
    int quietTicks = 0;
    connect(&timer, &QTimer::timeout, &loop, [&] {
        quietTicks = isSettled() ? quietTicks + 1 : 0;
        if (quietTicks == 4) loop.quit();
    });
    timer.start(20);
    loop.exec();
}

void MainWindow::showNotice(const QString& text) {
    toast_->setText(text);
    toast_->ensurePolished();
    const int wide =
        std::min(width() * 2 / 3, toast_->fontMetrics().boundingRect(rect(), 0, text).width() + theme().dp(48));
    toast_->resize(wide, toast_->heightForWidth(wide));
    toast_->move((width() - wide) / 2, height() - toast_->height() - 28);
    toast_->show();
    toast_->raise();
    toastTimer_.start(3000 + 30 * static_cast<int>(text.size()));
}

void MainWindow::saveView(const Page& shown, bool toFile) {
    const ViewState view = shown.view();
    if (toFile) {
        const QString path = QFileDialog::getSaveFileName(this, "Save view", "view.json", viewFilter);
        if (!path.isEmpty())
            session_.change([view, path](Workspace&) { view.write(path.toStdString()); }, this,
                            [this] { showNotice("Saved."); });
        return;
    }
    const QString suggestion = view.text.empty() ? shown.title() : qString(view.text);
    const std::string name =
        QInputDialog::getText(this, "Save view", "Name of the view", QLineEdit::Normal, suggestion).toStdString();
    if (name.empty()) return;
    session_.change([view, name](Workspace& workspace) { lexiscope::saveView(workspace, name, view); }, this,
                    [this] { showNotice("Saved. You will find it on Home."); });
}

void MainWindow::openViewFile() {
    const QString path = QFileDialog::getOpenFileName(this, "Open view", {}, viewFilter);
    if (path.isEmpty()) return;
    if (const auto failure = failureOf([&] { open(ViewState::read(path.toStdString())); }))
        showNotice(qString(*failure));
}

void MainWindow::restore() {
    Workspace workspace(session_.folder());
    const Json left = preference(workspace, "window");
    if (!left.is_object()) return;
    if (left.value("dark", false) != theme().dark) setLook(!theme().dark, false);
    restoreGeometry(QByteArray::fromBase64(qString(left.value("geometry", "")).toLatin1()));
    // Views of unknown pages are skipped. The last view is that of the page that was in front.
    const Json views = left.value("views", Json::array());
    for (const Json& stored : views) {
        failureOf([&] {
            ViewState view = ViewState::from(stored);
            std::erase_if(view.runs, [this](const std::string& id) { return session_.run(id) == nullptr; });
            &stored == &views.back() || pages_.contains(view.page) ? open(view) : void(unopened_[view.page] = view);
        });
    }
}

void MainWindow::constructPagesAhead() {
    for (int delay = 0; const char* name : {"train", "data", "predict", "tasks"})
        QTimer::singleShot(delay += 100, this, [this, name] { page(name); });
}

void MainWindow::goLive() {
    live_ = true;
    const bool writable = Workspace(session_.folder()).isWritable();
    session_.trainers().setEnabled(writable);
    if (!writable) setWindowTitle("Lexiscope (read-only workspace)");
}

void MainWindow::remember() {
    if (!live_) return;
    Json left{{"dark", theme().dark}, {"views", Json::array()}};
    if (!presenting()) left["geometry"] = saveGeometry().toBase64().toStdString();
    for (const auto& [name, view] : unopened_) left["views"].push_back(view.json());
    for (const auto& [name, each] : pages_) {
        if (each != current_) left["views"].push_back(each->state().json());
    }
    left["views"].push_back(current_->view().json());
    session_.change([left](Workspace& workspace) { setPreference(workspace, "window", left); });
}

bool MainWindow::settleTraining() {
    if (session_.trainers().currentRuns().empty()) return true;
    QMessageBox box(
        QMessageBox::NoIcon, "Lexiscope",
        "Training is still under way.\n\nIf you stop it at a snapshot, the window offers to resume the queue "
        "next time. If you let it finish, the rest of the queue starts when the window next opens.",
        QMessageBox::Cancel, this);
    QPushButton* stop = box.addButton("Stop at a snapshot", QMessageBox::AcceptRole);
    const QPushButton* leave = box.addButton("Let it finish", QMessageBox::AcceptRole);
    box.setDefaultButton(stop);
    box.exec();
    if (box.clickedButton() != stop) return box.clickedButton() == leave;

    session_.trainers().setEnabled(false);
    session_.change(pauseQueue);
    // The runs may have ended while the box was open.
    if (session_.trainers().currentRuns().empty()) return true;
    closing_ = true;
    showNotice("Saving a snapshot…");
    return false;
}

void MainWindow::closeEvent(QCloseEvent* event) {
    remember();
    event->setAccepted(settleTraining());
}

}  // namespace lexiscope

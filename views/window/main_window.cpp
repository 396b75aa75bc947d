#include "views/window/main_window.h"

#include <QApplication>
#include <QByteArray>
#include <QClipboard>
#include <QCloseEvent>
#include <QEventLoop>
#include <QFileDialog>
#include <QInputDialog>
#include <QKeySequence>
#include <QMenu>
#include <QMessageBox>
#include <QScreen>
#include <QShortcut>
#include <QSizeF>

#include "views/pages/attention/attention_page.h"
#include "views/pages/compare/compare_page.h"
#include "views/pages/data/data_page.h"
#include "views/pages/home/home_page.h"
#include "views/pages/layers/layers_page.h"
#include "views/pages/lessons/lessons_page.h"
#include "views/pages/predict/predict_page.h"
#include "views/pages/tasks/tasks_page.h"
#include "views/pages/train/train_page.h"
#include "views/pages/words/words_page.h"
#include "views/theme/theme.h"
#include "views/widgets/fitting_scroll_area.h"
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

constexpr std::array<PageKind, 10> pageKinds{{{"home", makePage<HomePage>},
                                              {"data", makePage<DataPage>},
                                              {"train", makePage<TrainPage>},
                                              {"words", makePage<WordsPage>},
                                              {"compare", makePage<ComparePage>},
                                              {"predict", makePage<PredictPage>},
                                              {"attention", makePage<AttentionPage>},
                                              {"layers", makePage<LayersPage>},
                                              {"tasks", makePage<TasksPage>},
                                              {"lessons", makePage<LessonsPage>}}};

std::vector<std::string> pageNames() {
    std::vector<std::string> names(pageKinds.size());
    std::ranges::transform(pageKinds, names.begin(), &PageKind::name);
    return names;
}

bool presenting() {
    return theme().scale > 1;
}

}  // namespace

MainWindow::MainWindow(Session& session)
    : session_(session),
      sideBar_(new SideBar(pageNames())),
      lesson_(new LessonView(session, [this](const std::string& name) -> Page& { return page(name); })) {
    setWindowTitle("Lexiscope");
    setWindowIcon(themedIcon("lexiscope"));
    column_->addWidget(makeHeader());
    for (int number = 1; const std::string& name : pageNames())
        new QShortcut(QKeySequence(QString("Ctrl+%1").arg(number++ % 10)), this, [this, name] { showPage(name); });
    auto* scroll = new FittingScrollArea(wrapLayout(column_));
    column_->setContentsMargins(24, 18, 24, 20);
    frame_ = wrapLayout(makeRow({sideBar_, scroll}, 0));
    setCentralWidget(wrapLayout(makeRow({frame_, lesson_}, 0)));
    lesson_->hide();

    toast_->setParent(this);
    toast_->hide();
    toastTimer_.setSingleShot(true);
    rememberTimer_.setSingleShot(true);
    rememberTimer_.setInterval(1000);
    connect(&toastTimer_, &QTimer::timeout, toast_, &QWidget::hide);
    connect(&rememberTimer_, &QTimer::timeout, this, &MainWindow::remember);
    connect(&session, &Session::notice, this, &MainWindow::showNotice);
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
    connect(&session.queue(), &TrainerQueue::ended, this, [this] {
        if (closing_) close();
    });
    connect(sideBar_, &SideBar::pageChosen, this, &MainWindow::showPage);
    connect(sideBar_, &SideBar::runPicked, this, [this](const std::string& id) { current_->pickRun(id); });
    connect(sideBar_, &SideBar::themeToggled, this, [this] { setLook(!theme().dark, presenting()); });
    connect(sideBar_, &SideBar::aboutWanted, this, [this] { showAbout(this, qString(session_.folder().string())); });
    new QShortcut(Qt::Key_Escape, this, [this] {
        if (lesson_->isOpen()) return leaveLesson();
        if (presenting()) togglePresenting();
    });
    new QShortcut(QKeySequence::Quit, this, [this] { close(); });
    showPage("home");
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
    new QShortcut(Qt::Key_F5, this, [this] { togglePresenting(); });

    return wrapLayout(
        makeColumn({makeRow({title_, nullptr, offer_, save, copy, present_}, 4), question_, caveat_, training_}, 4));
}

void MainWindow::showRuns() {
    sideBar_->showPage(*current_);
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
    current_->hide();
    frame_->hide();
    lesson_->show();
    lesson_->begin(preparation, step);
    if (presenting()) setLook(theme().dark, true);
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
    lesson_->end();
    lesson_->hide();
    frame_->show();
    if (current_ != nullptr && current_->name() != name) current_->hide();
    current_ = &page(name);
    title_->setText(current_->title());
    question_->setText(current_->question());
    current_->show();
    current_->setFocus();
    showRuns();
    rememberTimer_.start();
}

void MainWindow::setLook(bool dark, bool present) {
    // A lesson fills the screen, so its type follows the screen's size.
    const QSizeF room = isFullScreen() ? screen()->size() : size();
    const double fitting = std::clamp(std::min(room.width() / 1066, room.height() / 600), 1.1, 3.6);
    applyTheme(dark, !present ? 1 : lesson_->isOpen() ? fitting : 1.4);
    sideBar_->setHidden(present);
    question_->setHidden(present);
    present_->setText(present ? "Stop presenting" : "Present");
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

void MainWindow::goLive() {
    live_ = true;
    const bool writable = Workspace(session_.folder()).isWritable();
    session_.queue().setPaused(!writable);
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
    const std::string id = session_.queue().currentRun();
    if (id.empty()) return true;
    QMessageBox box(
        QMessageBox::NoIcon, "Lexiscope",
        "A run is still training.\n\nStopping saves a snapshot that you can resume from. The queue is kept either way.",
        QMessageBox::Cancel, this);
    QPushButton* stop = box.addButton("Stop at a snapshot", QMessageBox::AcceptRole);
    const QPushButton* leave = box.addButton("Let it finish", QMessageBox::AcceptRole);
    box.setDefaultButton(stop);
    box.exec();
    if (box.clickedButton() != stop) return box.clickedButton() == leave;

    session_.queue().setPaused(true);
    const std::string current = session_.queue().currentRun();  // the run may have changed while the box was open
    if (current.empty()) return true;
    closing_ = true;
    showNotice("Saving a snapshot…");
    session_.change([current](Workspace& workspace) { requestStop(workspace, current); });
    return false;
}

void MainWindow::closeEvent(QCloseEvent* event) {
    remember();
    event->setAccepted(settleTraining());
}

}  // namespace lexiscope

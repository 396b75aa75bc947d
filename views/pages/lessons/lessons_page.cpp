#include "views/pages/lessons/lessons_page.h"

#include <QAction>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>

#include "core/lessons/handouts.h"
#include "core/lessons/shelf.h"
#include "core/runs/command_line.h"
#include "views/pages/bundle_actions.h"

namespace lexiscope {

LessonsPage::LessonsPage(Session& session)
    : Page(session, "lessons", "Lessons", "Do the textbook's claims hold on this machine, at this size?") {
    listCard_->addBelow(wrapLayout(makeFlow({makeButton("New lesson…", "link", [this] { askForTitle(true); }),
                                             makeButton("Open a file…", "link", [this] { askForFile(); }), nullptr},
                                            4)));
    open_->setToolTip("Go through it in this window, in ordinary type");
    corpus_->setToolTip("Run the lesson on another text. The Data page adds your own.");
    more_->setMenu(makeMoreMenu());
    about_->addBelow(corpus_);
    about_->addBelow(wrapLayout(makeFlow({prepare_, stop_, present_, open_, handouts_, nullptr, more_}, 6)));
    about_->addBelow(problem_);
    about_->addBelow(action_);
    about_->setEnabled(false);
    problem_->hide();
    setLayout(sharedRow({listCard_, wrapLayout(makeColumn({about_, {steps_, 1}}))}, {4, 5}));

    connect(list_, &TableFigure::picked, this, [this](int row) {
        patch({{"lesson", shelf_.all.at(row).lesson().reference}, {"corpus", nullptr}, {"step", nullptr}});
        action_->say({});
    });
    connect(steps_, &StepsCard::picked, this, [this](size_t picked) { choose("step", picked + 1); });
    connect(steps_, &StepsCard::edited, this, [this](const Json& content, size_t current) {
        alter([lesson = chosen().lesson(),
               content](Workspace& workspace) { return saveLesson(workspace, lesson, content); },
              current);
    });
    connect(stop_, &QPushButton::clicked, this, [this] {
        this->session().change([runs = chosen().runs()](Workspace& workspace) {
            for (const Run& run : runs) requestStop(workspace, run.id);
        });
    });
}

QMenu* LessonsPage::makeMoreMenu() {
    auto* menu = new QMenu(this);
    menu->addAction("Share with its runs…", this,
                    [this] { askAndWriteBundle(session(), *action_, {.lessons = {chosen().lesson()}}); });
    menu->addAction("Save as a file…", this, &LessonsPage::saveToFile);
    menu->addAction("Edit a copy", this, [this] {
        alter([lesson = chosen().lesson()](Workspace& workspace) mutable {
            lesson.reference.clear();
            return saveLesson(workspace, lesson, lesson.content);
        });
    });
    ownActions_ = {menu->addAction("Rename…", this, [this] { askForTitle(false); }),
                   menu->addAction("Delete…", this, &LessonsPage::deleteChosen)};
    return menu;
}

bool LessonsPage::fits(const Run& run) const {
    return !shelf_.all.empty() && chosen().uses(run.id);
}

size_t LessonsPage::step() const {
    return std::clamp<size_t>(choice<size_t>("step", 1), 1, std::max<size_t>(1, chosen().lesson().steps.size())) - 1;
}

void LessonsPage::refresh() {
    const auto reference = choice<std::string>("lesson", "");
    const auto corpus = choice<std::string>("corpus", "");
    Json inputs{reference, corpus, preparations_, session().corpora().size()};
    for (const StoredLesson& lesson : session().lessons()) inputs.push_back({lesson.id, lesson.name, lesson.content});
    for (const Run& run : session().runs())
        inputs.push_back(
            {run.id, run.status, static_cast<int>(run.secondsWaiting + run.summary.secondsLeft), run.paused});
    if (listCard_->hasLoaded(inputs) && !shelf_.all.empty()) return showShelf();
    listCard_->load(
        inputs,
        [folder = session().folder(), runs = session().runs(), reference, corpus](const Progress&) {
            Workspace workspace(folder);
            Shelf shelf;
            for (Lesson& lesson : listLessons(workspace)) {
                if (lesson.reference == reference || lesson.name == reference ||
                    (reference.empty() && shelf.all.empty())) {
                    shelf.chosen = shelf.all.size();
                    failureOf(
                        [&] { lesson = onOwnCorpus(workspace, lesson, corpus); });  // the corpus may have been removed
                }
                shelf.all.emplace_back(workspace, std::move(lesson), runs);
            }
            return shelf;
        },
        [this](Shelf shelf) {
            shelf_ = std::move(shelf);
            showShelf();
            Q_EMIT viewChanged();  // the side bar lists the lesson's runs
        });
}

void LessonsPage::showShelf() {
    Table table{{"", "Lesson", "To prepare"}};
    for (const Preparation& each : shelf_.all) {
        const Lesson& lesson = each.lesson();
        table.rows.push_back({lesson.number > 0 ? Cell::integer(lesson.number) : Cell::figure(""), lesson.title,
                              !each.isUnderWay()                                                   ? each.state()
                              : std::ranges::count(each.runs(), Status::Running, &Run::status) > 0 ? "training"
                                                                                                   : "queued"});
    }
    list_->setTable(table);
    list_->setCurrentRow(static_cast<int>(shelf_.chosen));

    const Preparation& preparation = chosen();
    const Lesson& lesson = preparation.lesson();
    about_->setEnabled(true);
    about_->setTitle(qString(lesson.title));
    about_->setCaption(qString(lesson.summary));
    about_->setToolTip(plainTip(qString(join(lesson.papers, ". "))));
    std::vector<Option> texts = corpusOptions(session(), lesson.corpus);
    for (Option& option : texts) option.label.prepend("On ");
    showOptions(corpus_, texts, lesson.corpus);
    corpus_->setVisible(!lesson.corpus.empty());
    showText(problem_, qString(preparation.problem()));

    const bool ready = preparation.isReady();
    const bool underWay = preparation.isUnderWay();
    prepare_->setText(qString(underWay ? capitalised(preparation.state())
                              : preparation.secondsLeft() >= 1
                                  ? "Prepare, in about " + formatSeconds(preparation.secondsLeft())
                                  : "Prepare"));
    prepare_->setVisible(!ready);
    prepare_->setEnabled(!underWay);
    stop_->setVisible(underWay);
    for (QPushButton* button : {present_, open_, handouts_}) {
        button->setVisible(ready);
        button->setEnabled(!lesson.steps.empty());
    }
    for (QAction* action : ownActions_) action->setEnabled(isId(lesson.reference));
    steps_->present(preparation, step());
}

void LessonsPage::prepare() {
    action_->start(
        [lesson = chosen().lesson()](Workspace& workspace, const Progress& progress) {
            Preparation(workspace, lesson).complete(workspace, progress);
            return true;
        },
        [this](bool) {
            ++preparations_;
            refresh();
        });
}

void LessonsPage::askForHandouts() {
    const Path folder = QFileDialog::getExistingDirectory(this, "A folder for the PDF and the HTML file").toStdString();
    if (folder.empty()) return;
    action_->start(
        [lesson = chosen().lesson(), folder](Workspace& workspace, const Progress& progress) {
            requestHandouts(workspace.folder(), lesson, folder, progress);
            return fmt::format("Saved {} and the HTML file beside it.", handoutPath(lesson, folder, ".pdf").string());
        },
        [this](const std::string& outcome) { action_->say(qString(outcome)); });
}

void LessonsPage::alter(std::function<Lesson(Workspace&)> work, size_t stepAfter) {
    action_->start(
        [work = std::move(work)](Workspace& workspace, const Progress&) { return work(workspace).reference; },
        [this, stepAfter](const std::string& reference) {
            patch({{"lesson", reference}, {"corpus", nullptr}, {"step", stepAfter + 1}});
        });
}

void LessonsPage::askForTitle(bool isNew) {
    const Lesson lesson = isNew ? Lesson() : chosen().lesson();
    const std::string title =
        QInputDialog::getText(this, "Lesson", "Title of the lesson", QLineEdit::Normal, qString(lesson.title))
            .trimmed()
            .toStdString();
    if (title.empty()) return;
    alter([lesson, title, isNew](Workspace& workspace) {
        if (isNew) return addLesson(workspace, Lesson::blank(title));
        Json content = lesson.content;
        content["title"] = title;
        return saveLesson(workspace, lesson, content);
    });
}

void LessonsPage::askForFile() {
    const Path path = QFileDialog::getOpenFileName(this, "Open a lesson or a bundle", {},
                                                   "Lessons and bundles (*.json *.lexiscope);;All files (*)")
                          .toStdString();
    if (path.empty()) return;
    if (isBundle(path)) return importBundlesAt(*action_, {path});
    alter([path](Workspace& workspace) { return addLesson(workspace, Lesson::read(path).content); });
}

void LessonsPage::saveToFile() {
    const Lesson lesson = chosen().lesson();
    const QString path = QFileDialog::getSaveFileName(
        this, "Save the lesson", qString(handoutPath(lesson, {}, ".json").string()), "Lessons (*.json)");
    if (path.isEmpty()) return;
    session().change([lesson, path](Workspace&) { writeFile(path.toStdString(), toText(lesson.content, 2) + '\n'); },
                     this, [this] { action_->say("Saved."); });
}

void LessonsPage::deleteChosen() {
    const Lesson lesson = chosen().lesson();
    if (!confirm(this, qString(fmt::format("Delete the lesson {}?", inQuotes(lesson.title))),
                 "Its notes go with it. Its runs and views stay.", "Delete"))
        return;
    alter([lesson](Workspace& workspace) {
        removeLesson(workspace, lesson);
        return builtinLessons().front();
    });
}

std::vector<std::string> LessonsPage::commands() const {
    if (shelf_.all.empty()) return {};
    const Lesson& lesson = chosen().lesson();
    return {commandLine(session().folder(), "lesson run", {lesson.name},
                        lesson.ownCorpusName.empty() ? Json::object() : Json{{"corpus", lesson.corpus}})};
}

}  // namespace lexiscope

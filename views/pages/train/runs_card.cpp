#include "views/pages/train/runs_card.h"

#include <QFileDialog>
#include <QInputDialog>
#include <QMenu>

#include "core/runs/exchange.h"
#include "core/runs/run_report.h"
#include "views/pages/bundle_actions.h"
#include "views/pages/offers.h"
#include "views/widgets/export_dialog.h"

namespace lexiscope {

RunsCard::RunsCard(Session& session, TableFigure* table) : Card("Runs", table), session_(session), table_(table) {
    first_->setToolTip("Move this run to the front of the queue");
    more_->setMenu(makeMoreMenu());
    duplicate_->setToolTip("Copy this run's settings into the form, to change and train again");
    QPushButton* importButton = makeButton("Import", "link");
    importButton->setMenu(new QMenu(this));
    importButton->menu()->addAction("A file…", this, [this] { importModel(session_, *action_); });
    importButton->menu()->addAction("A published model…", this, [this] { importPublished(session_, *action_); });
    importButton->menu()->addAction("Bundles…", this, [this] { askAndImportBundles(*action_); });
    addToHeader(importButton);
    addBelow(action_);
    addBelow(wrapLayout(
        makeFlow({stop_, resume_, first_, earlier_, later_, open_, compare_, duplicate_, more_, nullptr}, 6)));

    const auto onChosen = [this](void (*apply)(Workspace&, const std::string&)) {
        return [this, apply] {
            session_.change([apply, id = chosen_.id](Workspace& workspace) { apply(workspace, id); });
        };
    };
    connect(stop_, &QPushButton::clicked, this, onChosen(requestStop));
    connect(resume_, &QPushButton::clicked, this, onChosen(requeueRun));
    connect(table_, &TableFigure::picked, this, [this](int row) { Q_EMIT picked(std::string(listed_.at(row))); });
}

QMenu* RunsCard::makeMoreMenu() {
    auto* menu = new QMenu(this);
    changes_ << menu->addAction("Rename…", this, [this] { editText("Name", chosen_.name, renameRun); });
    changes_ << menu->addAction("Note…", this, [this] { editText("Note", chosen_.note, lexiscope::setNote); });
    exportMenu_ = menu->addMenu("Export the model");
    connect(exportMenu_, &QMenu::aboutToShow, this, [this] {
        exportMenu_->clear();
        for (const std::string& format : exportFormats(&chosen_))
            exportMenu_->addAction(qString(format + "…"), this, [this, format] { exportChosen(format); });
    });
    changes_ << menu->addAction("Put in a bundle…", this,
                                [this] { askAndWriteBundle(session_, *action_, {.runs = {chosen_}}); });
    changes_ << menu->addAction("Delete…", this, &RunsCard::deleteChosen);
    return menu;
}

void RunsCard::showRuns(const std::optional<Run>& chosen) {
    chosen_ = chosen.value_or(Run{.status = Status::Finished});
    Table table{{"Name", "Model", "State", "Note"}};
    listed_.clear();
    waiting_.clear();
    batch_.clear();
    std::vector<int> colours;
    const auto list = [&](const Run& run) {
        listed_.push_back(run.id);
        colours.push_back(run.colour);
        table.rows.push_back({run.name, run.model, runHeadline(run), run.note});
        if (run.status == Status::Queued) waiting_.push_back(run.id);
    };
    const Queue& queue = session_.queue();
    for (const Queue::Entry& entry : queue.active) list(*session_.run(entry.run.id));
    const std::string batch = chosen && !chosen->isStarter() && lessonOf(*chosen).empty() ? batchKey(*chosen) : "";
    bool batchHasResults = false;
    for (const Run& run : session_.runs()) {
        if (!run.isActive() && !run.isCompanion() &&
            (!session_.flags().hidden.contains(run.id) || run.id == chosen_.id))
            list(run);
        if (batch.empty() || batchKey(run) != batch) continue;
        batch_.insert(batch_.begin(), run.id);
        batchHasResults |= run.summary.epoch > 0;
    }
    if (std::ranges::all_of(table.rows, [](const std::vector<Cell>& row) { return row.back().text.empty(); }))
        table.eraseColumn("Note");
    setCaption(
        queue.active.empty()
            ? ""
            : qString(fmt::format(
                  "The queue comes first, and will be done in {} · a short run starts at once, beside a long one",
                  formatSeconds(queue.secondsLeft()))));
    table_->setTable(table, colours);
    if (chosen) table_->setCurrentRow(static_cast<int>(std::ranges::find(listed_, chosen->id) - listed_.begin()));
    for (QPushButton* button : {first_, earlier_, later_})
        button->setVisible(chosen_.status == Status::Queued && waiting_.size() > 1);
    compare_->setVisible(batch_.size() > 1 && batchHasResults);
    chosen ? showFigure() : showMessage("No runs yet.");

    const bool hasModel = !chosen_.weights.empty();
    stop_->setVisible(chosen_.isActive() || chosen_.paused || chosen_.status == Status::Interrupted);
    resume_->setVisible(chosen_.canResume() && !chosen_.isActive());
    open_->setVisible(hasModel);
    exportMenu_->setEnabled(hasModel);
    duplicate_->setEnabled(!chosen_.corpora.empty());
    for (QAction* action : changes_) action->setEnabled(!chosen_.isStarter());
    more_->setEnabled(chosen.has_value());
}

void RunsCard::moveChosen(ptrdiff_t places) {
    const size_t place = std::max<ptrdiff_t>(0, std::ranges::find(waiting_, chosen_.id) - waiting_.begin() + places);
    session_.change([id = chosen_.id, place](Workspace& workspace) { moveInQueue(workspace, id, place); });
}

void RunsCard::editText(const QString& title, const std::string& current,
                        void (*store)(Workspace&, const std::string&, const std::string&)) {
    const std::string id = chosen_.id;
    bool accepted = false;
    const std::string text =
        QInputDialog::getText(this, title, title + " of the run", QLineEdit::Normal, qString(current), &accepted)
            .toStdString();
    if (accepted) session_.change([=](Workspace& workspace) { store(workspace, id, text); });
}

void RunsCard::deleteChosen() {
    const std::string id = chosen_.id;
    if (!confirm(this, qString(fmt::format("Delete {}?", inQuotes(chosen_.name))),
                 "Its snapshots, curves and scores go with it. This cannot be undone.", "Delete"))
        return;
    session_.change([id](Workspace& workspace) { deleteRun(workspace, id); });
}

void RunsCard::exportChosen(const std::string& format) {
    const Run run = chosen_;
    const bool folder = format == "projector" || format == "huggingface";
    const QString suggestion = fileNameFrom(run.name) + (format == "word2vec-binary" ? ".bin"
                                                         : folder                    ? '-' + qString(format)
                                                         : format == "arpa"          ? ".arpa"
                                                                                     : ".txt");
    const std::string path =
        QFileDialog::getSaveFileName(this, folder ? "Name a folder for the files" : "Export the model", suggestion)
            .toStdString();
    if (path.empty()) return;
    const bool replace = format == "huggingface" && holdsOtherModel(path, run);
    if (replace && !confirm(this, "Replace the model in " + qString(path) + "?",
                            "Its weights and tokeniser will be deleted.", "Replace"))
        return;
    action_->start(
        [run, format, path, replace](Workspace& workspace, const Progress& progress) {
            return exportModel(workspace, run, format, path, progress, replace);
        },
        [this, path](const Warnings& warnings) {
            action_->warn(warnings);
            Q_EMIT session_.notice(qString("Exported to " + path));
        });
}

}  // namespace lexiscope

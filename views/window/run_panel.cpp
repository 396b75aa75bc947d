#include "views/window/run_panel.h"

#include "core/runs/run_tasks.h"

namespace lexiscope {

RunPanel::RunPanel(Session& session) : session_(session) {
    search_->setClearButtonEnabled(true);
    clear_->setToolTip("Keep only the run that was chosen last");
    pause_->setAccessibleName("Pause the queue");
    pause_->setToolTip(
        "Stop the queue's runs at a snapshot, to resume them later. Runs that you add will still train.");
    setLayout(makeColumn(
        {makeRow({{search_, 1}, clear_}, 2), {runs_, 1}, makeRow({{queueState_, 1}, pause_}, 2), resume_}, 6));
    connect(search_, &QLineEdit::textChanged, this,
            [this](const QString& text) { runs_->setSearch(text.toStdString()); });
    connect(search_, &QLineEdit::returnPressed, this, [this] {
        if (search_->text().trimmed().isEmpty()) return;
        runs_->pickBestMatch();
        search_->clear();
    });
    connect(runs_, &RunList::picked, this, [this](const std::string& id) { page_->pickRun(id); });
    connect(runs_, &RunList::onlyWanted, this, [this](const std::vector<std::string>& ids) { page_->showOnly(ids); });
    connect(runs_, &RunList::flagged, this, [this](const std::vector<std::string>& ids, RunFlags::Flag flag, bool on) {
        session_.change([=](Workspace& workspace) {
            for (const std::string& id : ids) RunFlags::set(workspace, id, flag, on);
        });
    });
}

void RunPanel::showPage(Page& page) {
    page_ = &page;
    RunList::Contents contents{page.fittingRuns(), {}, session_.flags()};
    for (const Run& shown : page.shownRuns()) {
        contents.chosen.push_back(shown.id);
        if (const auto listed = std::ranges::find(contents.runs, shown.id, &Run::id); listed != contents.runs.end())
            listed->colour = shown.colour;
    }
    for (const Run& run : contents.runs) {
        if (!run.hasData() || !learnsTask(run)) continue;
        const auto task = std::ranges::find(session_.corpora(), run.corpora.at("train"), &StoredCorpus::id);
        if (task != session_.corpora().end()) contents.tasks[run.id] = task->name;
    }
    search_->setVisible(!contents.runs.empty());
    clear_->setVisible(page.showsSeveralRuns() && contents.chosen.size() > 1);
    runs_->setContents(std::move(contents));
    showQueue();
}

void RunPanel::showQueue() {
    const Queue& queue = session_.queue();
    showText(
        queueState_,
        qString(!queue.active.empty() ? fmt::format("{} in the queue, done in {}", countOf(queue.active.size(), "run"),
                                                    formatSeconds(queue.secondsLeft()))
                : !queue.paused.empty() ? fmt::format("{} paused, with {} to go", countOf(queue.paused.size(), "run"),
                                                      formatSeconds(queue.pausedSeconds()))
                                        : ""));
    pause_->setVisible(!queue.active.empty());
    // While a run is saving its snapshot, the queue is not yet wholly paused.
    resume_->setVisible(!queue.paused.empty() && std::ranges::none_of(queue.active, [](const Queue::Entry& entry) {
        return entry.run.status == Status::Running;
    }));
}

}  // namespace lexiscope

#include "views/pages/session.h"

#include <QMetaObject>
#include <QPointer>

#include "core/models/catalogue.h"
#include "core/runs/seeds.h"
#include "core/store/starters.h"
#include "core/store/verification.h"
#include "views/pages/page.h"
#include "views/widgets/form_words.h"
#include "views/widgets/task.h"

namespace lexiscope {

Session::Session(const Path& folder)
    : cache_(std::make_shared<ModelCache>(Workspace(folder).folder())), trainers_(cache_->workspace()) {
    for (const Family& family : allFamilies()) nameSettings(family.declaration);
    Workspace workspace(folder);
    if (workspace.isWritable()) workspace.releaseFiles({});
    contents_ = read(workspace);
    thread_.setMaxThreadCount(1);

    connect(&poll_, &QTimer::timeout, this, [this] {
        if (!isChanging()) reload();
        for (const std::string& damage : takeDamageReports()) {
            cache_->forgetModels();
            Q_EMIT notice(qString(damage));
        }
    });
    poll_.start(300);
    connect(&trainers_, &TrainerQueue::ended, this, [this](const std::string& id, const std::string& problem) {
        change([id, problem](Workspace& opened) {
            const Status status = problem.empty() ? Status::Finished : findRun(opened, id).status;
            // A run that was left in the queue would be started again and again.
            if (status == Status::Queued || status == Status::Interrupted)
                setStatus(opened, id, status == Status::Queued ? Status::Failed : status, problem);
        });
    });
}

const Run* Session::run(const std::string& id) const {
    const auto found = std::ranges::find(runs(), id, &Run::id);
    return found != runs().end() ? &*found : nullptr;
}

Session::Contents Session::read(Workspace& workspace) {
    Contents contents{listRunsAndStarters(workspace), listCorpora(workspace),  listViews(workspace),
                      listStoredLessons(workspace),   RunFlags::of(workspace), listAnswers(workspace)};
    contents.queue = Queue(workspace, contents.runs);
    contents.queue.describe(contents.runs);
    return contents;
}

void Session::change(std::function<void(Workspace&)> work, QObject* receiver, std::function<void()> then) {
    ++changesUnderWay_;
    thread_.start([this, work = std::move(work), alive = QPointer(receiver), then = std::move(then)] {
        std::optional<Contents> contents;
        const auto failure = failureOf([&] {
            Workspace workspace(folder());
            work(workspace);
            contents = read(workspace);
        });
        QMetaObject::invokeMethod(
            this,
            [this, contents = std::move(contents), failure, alive, then] {
                --changesUnderWay_;
                if (!contents) return Q_EMIT notice(qString(failure.value_or("")));
                adopt(*contents);
                if (alive) then();
            },
            Qt::QueuedConnection);
    });
}

void Session::showAs(const std::vector<Run>& runs) {
    if (lessonStyles_.empty() && runs.empty()) return;
    lessonStyles_.clear();
    for (const Run& run : runs) lessonStyles_.try_emplace(run.id, run.name, run.colour);
    applyDisplayStyles(contents_.runs);
    reload();
}

void Session::distinguish(std::vector<Run>& runs) {
    for (auto run = runs.begin(); run != runs.end(); ++run) {
        // A lesson shows the seeds of one run in one colour.
        const bool inLesson = lessonStyles_.contains(run->id);
        const auto clashes = [&](const Run& other) {
            return other.colour == run->colour && !(inLesson && isSameExperiment(other, *run));
        };
        if (std::none_of(runs.begin(), run, clashes)) continue;
        // Prefer a colour that no shown run has, and then the one that the fewest runs in the workspace have.
        const auto useCount = [&](int colour) {
            return std::pair(std::ranges::count(runs, colour, &Run::colour),
                             std::ranges::count(contents_.runs, colour, &Run::colour));
        };
        int colour = 0;
        for (int other = 1; other < paletteSize || useCount(colour).first > 0; ++other)
            colour = useCount(other) < useCount(colour) ? other : colour;
        (inLesson ? lessonStyles_[run->id].second : borrowedColours_[run->id]) = run->colour = colour;
        applyDisplayStyles(contents_.runs);
    }
}

void Session::applyDisplayStyles(std::vector<Run>& runs) const {
    for (Run& run : runs) {
        if (borrowedColours_.contains(run.id)) run.colour = borrowedColours_.at(run.id);
        if (const auto style = lessonStyles_.find(run.id); style != lessonStyles_.end())
            std::tie(run.name, run.colour) = style->second;
    }
}

void Session::adopt(Contents contents) {
    applyDisplayStyles(contents.runs);
    const bool differs = contents.compared() != contents_.compared();
    contents_ = std::move(contents);
    if (differs) Q_EMIT changed();
    if (!isChanging()) trainers_.advance(queue());
    navigateIfReady();
}

void Session::navigateWhenReady(const ViewState& view, const std::string& run, QObject* receiver,
                                std::function<void()> then) {
    stopWaiting();
    awaited_ = {view, run, receiver, std::move(then)};
    navigateIfReady();
}

void Session::stopWaiting() {
    if (const auto dropped = std::exchange(awaited_, std::nullopt); dropped && dropped->receiver) dropped->then();
}

void Session::navigateIfReady() {
    if (!awaited_) return;
    const Run* awaited = run(awaited_->run);
    const bool hasResults = awaited != nullptr && !awaited->weights.empty() && awaited->summary.epoch > 0;
    if (awaited != nullptr && awaited->isActive() && !hasResults) return;
    const bool failed = awaited != nullptr && awaited->status == Status::Failed;
    const ViewState view = failed ? ViewState{"train", {awaited->id}} : awaited_->view;
    stopWaiting();
    if (hasResults || failed) Q_EMIT navigate(view);
}

}  // namespace lexiscope

#include "views/pages/session.h"

#include <QMetaObject>
#include <QPointer>

#include "core/runs/seeds.h"
#include "core/store/verification.h"
#include "views/widgets/task.h"

namespace lexiscope {

Session::Session(const Path& folder)
    : cache_(std::make_shared<ModelCache>(Workspace(folder).folder())), queue_(cache_->workspace()) {
    Workspace workspace(folder);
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
    connect(&queue_, &TrainerQueue::ended, this, [this](const std::string& id, const std::string& problem) {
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
    return {listRuns(workspace), listCorpora(workspace), listViews(workspace), listStoredLessons(workspace)};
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
    if (guises_.empty() && runs.empty()) return;
    guises_.clear();
    for (const Run& run : runs) guises_.try_emplace(run.id, run.name, run.colour);
    disguise(contents_.runs);
    reload();
}

void Session::distinguish(std::vector<Run>& runs) {
    for (auto run = runs.begin(); run != runs.end(); ++run) {
        // A lesson shows the seeds of one run in one colour.
        const bool taught = guises_.contains(run->id);
        const auto clashes = [&](const Run& other) {
            return other.colour == run->colour && !(taught && areSeedsOfOne(other, *run));
        };
        if (std::none_of(runs.begin(), run, clashes)) continue;
        // The colour that the fewest runs have, of those that are not on show.
        const auto rarity = [&](int colour) {
            return std::pair(std::ranges::count(runs, colour, &Run::colour),
                             std::ranges::count(contents_.runs, colour, &Run::colour));
        };
        int colour = 0;
        for (int other = 1; other < paletteSize || rarity(colour).first > 0; ++other)
            colour = rarity(other) < rarity(colour) ? other : colour;
        (taught ? guises_[run->id].second : borrowedColours_[run->id]) = run->colour = colour;
        disguise(contents_.runs);
    }
}

void Session::disguise(std::vector<Run>& runs) const {
    for (Run& run : runs) {
        if (borrowedColours_.contains(run.id)) run.colour = borrowedColours_.at(run.id);
        if (const auto guise = guises_.find(run.id); guise != guises_.end())
            std::tie(run.name, run.colour) = guise->second;
    }
}

void Session::adopt(Contents contents) {
    disguise(contents.runs);
    if (contents != contents_) {
        contents_ = std::move(contents);
        Q_EMIT changed();
    }
    if (!isChanging()) queue_.advance(runs());
}

}  // namespace lexiscope

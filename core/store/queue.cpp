#include "core/store/queue.h"

#include "core/store/run_groups.h"

namespace lexiscope {
namespace {

constexpr const char* queueOrderKey = "queue/order";
constexpr const char* queuePausedKey = "queue/paused";

/// The time that starting a trainer and noticing its end takes.
constexpr double secondsBetweenRuns = 0.3;

double plannedSecondsOf(const Run& run) {
    return run.summary.plannedSeconds > 0 ? run.summary.plannedSeconds : run.summary.seconds + run.summary.secondsLeft;
}

/// Returns the ratio of real to planned time, among the runs of one lesson or sweep.
double slownessOf(const std::vector<const Run*>& batch) {
    double real = 1e-3;
    double planned = 1e-3;
    for (const Run* run : batch) {
        const RunSummary& summary = run->summary;
        if (summary.plannedSeconds == 0 || summary.seconds + summary.secondsLeft == 0) continue;
        // A run's own estimate is trusted once a tenth of it is done. Before that, it is only a short trial's.
        const double trust = std::clamp(10 * summary.fraction, 0.01, 1.0);
        real += trust * (summary.seconds + summary.secondsLeft);
        planned += trust * summary.plannedSeconds;
    }
    return real / planned;
}

double secondsLeftOf(const Run& run, const std::vector<const Run*>& batch) {
    if (run.summary.fraction > 0.02 || run.summary.plannedSeconds == 0) return run.summary.secondsLeft;
    std::vector<const Run*> seeds;
    std::ranges::copy_if(batch, std::back_inserter(seeds), [&](const Run* other) {
        return other->summary.fraction >= 0.1 && withoutSeed(other->name) == withoutSeed(run.name);
    });
    const double whole = run.summary.plannedSeconds * slownessOf(seeds.empty() ? batch : seeds);
    return std::max(whole - run.summary.seconds, whole / 2);
}

void setQueueOrder(Workspace& workspace, const std::vector<Queue::Entry>& entries, const char* key, Words ids = {}) {
    for (const Queue::Entry& entry : entries) {
        if (std::ranges::count(ids, entry.run.id) == 0) ids.push_back(entry.run.id);
    }
    setPreference(workspace, key, ids);
}

}  // namespace

Queue::Queue(Workspace& workspace, const std::vector<Run>& runs) {
    const Words order = listPreference(workspace, queueOrderKey);
    const Words held = listPreference(workspace, queuePausedKey);
    std::map<std::string, std::vector<const Run*>> batches;
    for (const Run& run : runs) batches[batchKey(run)].push_back(&run);
    for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
        const bool isHeld = run->status == Status::Stopped && std::ranges::count(held, run->id) > 0;
        if (!run->isActive() && !isHeld && (run->status != Status::Interrupted || !run->author.empty())) continue;
        Entry entry{*run};
        for (const auto& [role, id] : run->parents) {
            const auto parent = std::ranges::find(runs, id, &Run::id);
            entry.awaitsBase |= (role == "base" || role == "vectors") && parent != runs.end() && parent->isActive();
        }
        const double planned = plannedSecondsOf(*run);
        entry.isShort = planned > 0 && planned < shortSeconds && lessonOf(*run).empty();
        entry.secondsLeft = secondsLeftOf(*run, batches.at(batchKey(*run)));
        (run->isActive() ? active : paused).push_back(std::move(entry));
    }
    std::ranges::stable_sort(paused, {}, [&](const Entry& entry) { return std::ranges::find(held, entry.run.id); });
    std::ranges::stable_sort(active, {}, [&](const Entry& entry) {
        return std::pair(entry.run.status != Status::Running, std::ranges::find(order, entry.run.id));
    });
    std::array<double, 2> busyFor{};  // by isShort
    for (Entry& entry : active) {
        double& lane = busyFor.at(entry.isShort ? 1 : 0);
        if (entry.run.status == Status::Running) {
            lane = std::max(lane, entry.secondsLeft);
        } else {
            entry.secondsWaiting = entry.awaitsBase ? std::ranges::max(busyFor) : lane;
            lane = entry.secondsWaiting + entry.secondsLeft + secondsBetweenRuns;
        }
    }
}

double Queue::secondsLeft() const {
    return std::max(secondsUntilFree(true), secondsUntilFree(false));
}

double Queue::secondsUntilFree(bool isShort) const {
    double last = 0;
    for (const Entry& entry : active) {
        if (entry.isShort == isShort) last = std::max(last, entry.secondsWaiting + entry.secondsLeft);
    }
    return last;
}

double Queue::pausedSeconds() const {
    double total = 0;
    for (const Entry& entry : paused) total += entry.secondsLeft;
    return total;
}

std::vector<std::string> Queue::due(const std::vector<std::string>& starting) const {
    std::set<bool> taken;
    for (const Entry& entry : active) {
        if (entry.run.status == Status::Running || std::ranges::count(starting, entry.run.id) > 0)
            taken.insert(entry.isShort);
    }
    std::vector<std::string> ids;
    for (const Entry& entry : active) {
        const bool waits = entry.run.status == Status::Queued && std::ranges::count(starting, entry.run.id) == 0;
        if (waits && !entry.awaitsBase && taken.insert(entry.isShort).second) ids.push_back(entry.run.id);
    }
    return ids;
}

const Run* Queue::next() const {
    const Run* first = nullptr;
    for (const Entry& entry : active) {
        if (entry.run.status != Status::Queued) continue;
        if (!entry.awaitsBase) return &entry.run;
        if (first == nullptr) first = &entry.run;
    }
    return first;
}

void Queue::describe(std::vector<Run>& runs) const {
    for (const std::vector<Entry>* entries : {&active, &paused}) {
        for (const Entry& entry : *entries) {
            Run& run = *std::ranges::find(runs, entry.run.id, &Run::id);
            run.summary.secondsLeft = entry.secondsLeft;
            run.secondsWaiting = entry.secondsWaiting;
            run.paused = entries == &paused && run.status == Status::Stopped;
        }
    }
}

Table Queue::table() const {
    Table result{{"Name", "Id", "Status", "Seconds waiting", "Seconds left"}};
    for (const std::vector<Entry>* entries : {&active, &paused}) {
        for (const auto& [run, isShort, awaitsBase, left, waiting] : *entries)
            result.rows.push_back({run.name, run.id.substr(0, 8),
                                   run.status == Status::Stopped ? "paused" : statusName(run.status),
                                   Cell::real(waiting, 1), Cell::real(left, 1)});
    }
    return result;
}

void moveInQueue(Workspace& workspace, const std::string& id, size_t place) {
    workspace.database().transaction([&] {
        std::vector<Queue::Entry> waiting = Queue(workspace, listRuns(workspace)).active;
        std::erase_if(waiting, [](const Queue::Entry& entry) { return entry.run.status != Status::Queued; });
        const Run moved = findRun(workspace, id);
        if (std::erase_if(waiting, [&](const Queue::Entry& entry) { return entry.run.id == id; }) == 0)
            throw Error("{} is {}, so it has no place in the queue.", inQuotes(moved.name), statusName(moved.status));
        waiting.insert(waiting.begin() + static_cast<ptrdiff_t>(std::min(place, waiting.size())), {moved});
        setQueueOrder(workspace, waiting, queueOrderKey);
    });
}

void pauseQueue(Workspace& workspace) {
    workspace.database().transaction([&] {
        Queue queue(workspace, listRuns(workspace));
        for (const Queue::Entry& entry : queue.active) requestStop(workspace, entry.run.id);
        queue.active.insert(queue.active.end(), queue.paused.begin(), queue.paused.end());
        setQueueOrder(workspace, queue.active, queuePausedKey);
    });
}

void resumeQueue(Workspace& workspace) {
    workspace.database().transaction([&] {
        const Queue queue(workspace, listRuns(workspace));
        Words first;
        for (const Queue::Entry& entry : queue.paused) requeueRun(workspace, first.emplace_back(entry.run.id));
        setQueueOrder(workspace, queue.active, queueOrderKey, first);
    });
}

void forgetPause(Workspace& workspace, const std::string& id) {
    Words held = listPreference(workspace, queuePausedKey);
    if (std::erase(held, id) > 0) setPreference(workspace, queuePausedKey, held);
}

}  // namespace lexiscope

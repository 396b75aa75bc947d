#include "core/runs/train.h"

#include "core/base/stopwatch.h"
#include "core/models/catalogue.h"
#include "core/runs/base_text.h"
#include "core/runs/run_tasks.h"
#include "core/runs/run_text.h"
#include "core/store/corpora.h"
#include "core/store/metrics.h"
#include "core/store/run_lock.h"
#include "core/store/snapshots.h"
#include "core/store/verification.h"

namespace lexiscope {
namespace {

/// Writes a trainer's progress and metrics to the workspace, in batches so that the database costs little time.
class WorkspaceSink : public TrainingSink {
public:
    WorkspaceSink(Workspace& workspace, const Run& run, const TrainingWatcher& watcher)
        : workspace_(workspace),
          id_(run.id),
          watcher_(watcher),
          summary_(run.summary),
          earlierSeconds_(run.summary.seconds) {}

    void prepare(std::string_view stage, double fraction) override {
        watcher_.progress.onReport(stage, fraction);
        if (sinceFlush_.seconds() >= 0.3) flush();
    }

    void advance(const Position& position, double fraction) override {
        if (!firstFraction_) {
            firstFraction_ = fraction;
            sinceFirstStep_.restart();
        }
        reach(position);
        summary_.fraction = fraction;
        if (sinceFlush_.seconds() < 0.3) return;
        if (const double gained = fraction - *firstFraction_; gained > 0 && sinceFirstStep_.seconds() > 0.5)
            summary_.secondsLeft = sinceFirstStep_.seconds() * (1 - fraction) / gained;
        flush();
    }

    void record(const std::string& metric, const Position& position, double value) override {
        pending_[metric].push_back({position, value});
        if (metric == "train/loss") loss_ = value;
    }

    /// Records the model's size, for a run that was added before its base model could be measured.
    void adoptSizes(const Estimate& estimate) {
        summary_.dimension = estimate.dimension;
        summary_.parameters = estimate.parameters;
        for (const std::string& warning : estimate.warnings) warn(warning);
    }

    void warn(const std::string& warning) override { addWarning(workspace_, id_, warning); }

    void save(const Snapshot& snapshot) override {
        if (snapshot.parameters > 0) summary_.parameters = snapshot.parameters;
        reach(snapshot.position);
        flush();
        StagedSnapshot(workspace_, snapshot).commit([this] { return id_; });
    }

    Tensors chosenWeights() override { return readSafetensors(workspace_.file(findRun(workspace_, id_).weights)); }

    bool stopRequested() override { return stopStored_ || watcher_.progress.stopRequested(); }

    void end(Status status, const std::string& message = {}) {
        if (status == Status::Finished) {
            summary_.fraction = 1;
            summary_.secondsLeft = 0;
        }
        flush();
        setStatus(workspace_, id_, status, message);
    }

private:
    void reach(const Position& position) {
        summary_.epoch = position.epoch;
        if (position.seconds > 0) summary_.tokensPerSecond = static_cast<double>(position.step) / position.seconds;
    }

    void flush() {
        summary_.seconds = earlierSeconds_ + sinceStart_.seconds();
        workspace_.database().transaction([this] {
            appendMetrics(workspace_, id_, pending_);
            setSummary(workspace_, id_, summary_);
            stopStored_ = lexiscope::stopRequested(workspace_, id_);
        });
        pending_.clear();
        watcher_.onUpdate(summary_, loss_);
        sinceFlush_.restart();
    }

    Workspace& workspace_;
    std::string id_;
    const TrainingWatcher& watcher_;
    RunSummary summary_;
    double earlierSeconds_;
    Stopwatch sinceStart_;
    Stopwatch sinceFirstStep_;
    Stopwatch sinceFlush_;
    std::optional<double> firstFraction_;
    std::optional<double> loss_;
    Curves pending_;
    bool stopStored_ = false;
};

/// Trains a run that the caller has locked and marked as running, and records how it ends.
Run trainLocked(Workspace& workspace, const Run& run, TrainingData data, const TrainingWatcher& watcher) {
    WorkspaceSink sink(workspace, run, watcher);
    try {
        const Family& family = familyNamed(run.model);
        const Settings settings(family.declaration, run.settings);
        if (!learnsTask(run) && !data.train) data = loadTrainingData(workspace, run, watcher.progress);
        if (learnsTask(run) && data.tasks.empty()) data.tasks = loadTasks(workspace, run, watcher.progress);
        if (run.corpora.contains("base"))
            data.baseText = endOfText(loadCorpus(workspace, findCorpus(workspace, run.corpora.at("base"))).text);
        data.bases = startBases(workspace, run);
        if (data.bases.size() > run.bases.size()) sink.adoptSizes(family.measure(data, settings));
        std::optional<Snapshot> from = loadNewestSnapshot(workspace, run.id);
        awaitVerification();  // Training must not continue from damaged weights.
        dropMetricsAfter(workspace, run.id, from ? from->position.step : 0);
        const Outcome outcome = family.train(data, settings, std::move(from), sink);
        sink.end(outcome == Outcome::Finished ? Status::Finished : Status::Stopped);
    } catch (const Cancelled&) {
        sink.end(Status::Stopped);
    } catch (const std::bad_alloc&) {
        sink.end(Status::Failed,
                 "The machine ran out of memory. Close other programs and resume, or use a smaller model.");
    } catch (const std::exception& error) {
        sink.end(Status::Failed, error.what());
    }
    return findRun(workspace, run.id);
}

}  // namespace

Run trainPlannedRun(Workspace& workspace, RunPlan plan, const TrainingWatcher& watcher) {
    // The run is not added as queued, because an open window would then start it too.
    Run run = addRun(workspace, plan, Status::Stopped);
    run.summary.seconds = plan.seconds;
    const RunLock lock(workspace, run.id);
    setStatus(workspace, run.id, Status::Running);
    return trainLocked(workspace, run, std::move(plan.data), watcher);
}

Run resumeRun(Workspace& workspace, const std::string& id, const TrainingWatcher& watcher, bool onlyIfQueued) {
    std::optional<RunLock> lock;
    Run run;
    workspace.database().transaction([&] {
        run = findRun(workspace, id);
        if (onlyIfQueued && run.status != Status::Queued) return;
        requeueRun(workspace, run.id);  // refuses one that is running or finished
        lock.emplace(workspace, run.id);
        setStatus(workspace, run.id, Status::Running);
    });
    if (!lock) return run;
    watcher.onResume(run);
    return trainLocked(workspace, run, {}, watcher);
}

}  // namespace lexiscope

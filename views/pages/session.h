#pragma once

#include <QPointer>
#include <QThreadPool>
#include <QTimer>

#include "core/lessons/preparation.h"
#include "core/runs/model_cache.h"
#include "core/store/answers.h"
#include "core/store/corpora.h"
#include "core/store/lessons.h"
#include "core/store/queue.h"
#include "core/store/run_groups.h"
#include "core/store/views.h"
#include "views/pages/trainer_queue.h"

namespace lexiscope {

/// The window's view of a workspace. It watches the database from another thread, so runs that were started in a
/// terminal appear too, and makes changes there, so the window never waits for a lock.
class Session : public QObject {
    Q_OBJECT

public:
    /// Throws if the workspace cannot be opened.
    explicit Session(const Path& folder);

    const Path& folder() const { return cache_->workspace(); }
    const std::shared_ptr<ModelCache>& cache() const { return cache_; }
    TrainerQueue& trainers() { return trainers_; }
    const Queue& queue() const { return contents_.queue; }
    const RunFlags& flags() const { return contents_.flags; }
    const std::vector<WrittenAnswers>& answers() const { return contents_.answers; }

    /// Returns the workspace's runs, newest first, then the starter models, and then their companions.
    const std::vector<Run>& runs() const { return contents_.runs; }
    /// Returns runs() without the companions.
    std::vector<Run> listedRuns() const { return {runs().begin(), std::ranges::find_if(runs(), &Run::isCompanion)}; }
    const std::vector<StoredCorpus>& corpora() const { return contents_.corpora; }
    const std::vector<SavedView>& views() const { return contents_.views; }
    const std::vector<StoredLesson>& lessons() const { return contents_.lessons; }
    /// Returns null if no run has that id.
    const Run* run(const std::string& id) const;

    /// Makes a short change to the workspace. Changes happen in order and none is dropped; a failure becomes a notice.
    /// `then` is called once this session shows the change, unless `receiver` has been destroyed by that time.
    void change(std::function<void(Workspace&)> work, QObject* receiver = nullptr, std::function<void()> then = {});
    /// Rereads the workspace, and calls `then` as change() does.
    void reload(QObject* receiver = nullptr, std::function<void()> then = {}) {
        change([](Workspace&) {}, receiver, std::move(then));
    }
    /// Displays these runs under the names and colours given, and all others as stored. The workspace does not change.
    void showAs(const std::vector<Run>& runs);
    /// Gives the runs distinct colours. If two clash, the later one takes a free colour and keeps it on every page
    /// until the window closes.
    void distinguish(std::vector<Run>& runs);
    /// Navigates to the view once the run has something to show, or to Train if it fails, and calls `then` unless
    /// `receiver` is gone. A later call replaces this one.
    void navigateWhenReady(const ViewState& view, const std::string& run, QObject* receiver,
                           std::function<void()> then);
    /// Drops the view of navigateWhenReady(), because the user has gone elsewhere.
    void stopWaiting();

    bool isChanging() const { return changesUnderWay_ > 0; }

Q_SIGNALS:
    void changed();
    /// A page asks the window to show another view.
    void navigate(const ViewState& view);
    /// A page asks the window to open a lesson at `step`, counted from 0.
    void teach(const lexiscope::Preparation& preparation, size_t step, bool presenting);
    /// Carries a message for the window to show briefly.
    void notice(const QString& text);

private:
    struct Contents {
        std::vector<Run> runs;
        std::vector<StoredCorpus> corpora;
        std::vector<SavedView> views;
        std::vector<StoredLesson> lessons;
        RunFlags flags;
        std::vector<WrittenAnswers> answers;
        Queue queue;

        /// The queue shows in the runs, so it needs no comparing.
        auto compared() const { return std::tie(runs, corpora, views, lessons, flags, answers); }
    };

    struct AwaitedView {
        ViewState view;
        std::string run;
        QPointer<QObject> receiver;
        std::function<void()> then;
    };
    static Contents read(Workspace& workspace);
    void adopt(Contents contents);
    void navigateIfReady();
    void applyDisplayStyles(std::vector<Run>& runs) const;

    std::shared_ptr<ModelCache> cache_;
    Contents contents_;
    std::map<std::string, std::pair<std::string, int>> lessonStyles_;  ///< Names and colours from showAs(), by run id.
    std::map<std::string, int> borrowedColours_;                       ///< Colours from distinguish(), by run id.
    std::optional<AwaitedView> awaited_;
    TrainerQueue trainers_;
    QTimer poll_;
    int changesUnderWay_ = 0;
    QThreadPool thread_;  ///< Declared last, so that its work ends before the other members are destroyed.
};

}  // namespace lexiscope

#pragma once

#include <QThreadPool>
#include <QTimer>

#include "core/lessons/preparation.h"
#include "core/runs/model_cache.h"
#include "core/store/corpora.h"
#include "core/store/lessons.h"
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
    TrainerQueue& queue() { return queue_; }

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
        bool operator==(const Contents&) const = default;
    };
    static Contents read(Workspace& workspace);
    void adopt(Contents contents);
    void applyDisplayStyles(std::vector<Run>& runs) const;

    std::shared_ptr<ModelCache> cache_;
    Contents contents_;
    std::map<std::string, std::pair<std::string, int>> lessonStyles_;  ///< Names and colours from showAs(), by run id.
    std::map<std::string, int> borrowedColours_;                       ///< Colours from distinguish(), by run id.
    TrainerQueue queue_;
    QTimer poll_;
    int changesUnderWay_ = 0;
    QThreadPool thread_;  ///< Declared last, so that its work ends before the other members are destroyed.
};

}  // namespace lexiscope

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

    const std::vector<Run>& runs() const { return contents_.runs; }
    const std::vector<StoredCorpus>& corpora() const { return contents_.corpora; }
    const std::vector<SavedView>& views() const { return contents_.views; }
    const std::vector<StoredLesson>& lessons() const { return contents_.lessons; }
    /// Null if there is none with that id.
    const Run* run(const std::string& id) const;

    /// Makes a short change to the workspace. Changes happen in order and none is dropped; a failure becomes a notice.
    /// `then` is called once this session shows the change, unless `receiver` has been destroyed by that time.
    void change(std::function<void(Workspace&)> work, QObject* receiver = nullptr, std::function<void()> then = {});
    /// Calls `then` in the same way once this session shows all that the workspace now holds.
    void reload(QObject* receiver = nullptr, std::function<void()> then = {}) {
        change([](Workspace&) {}, receiver, std::move(then));
    }
    /// Shows these runs under their names and colours, and all others as they are stored. The workspace does not
    /// change.
    void showAs(const std::vector<Run>& runs);
    /// Gives the runs colours that tell them apart. Of two that clash, the later takes a free colour, and keeps it
    /// everywhere for as long as the window is open.
    void distinguish(std::vector<Run>& runs);
    bool isChanging() const { return changesUnderWay_ > 0; }

Q_SIGNALS:
    void changed();
    /// A page asks the window to show another view.
    void navigate(const ViewState& view);
    /// A page asks the window to go through a lesson, from a step that counts from 0.
    void teach(const lexiscope::Preparation& preparation, size_t step, bool presenting);
    /// Something to tell the user in passing.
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
    void disguise(std::vector<Run>& runs) const;

    std::shared_ptr<ModelCache> cache_;
    Contents contents_;
    std::map<std::string, std::pair<std::string, int>> guises_;  ///< By id.
    std::map<std::string, int> borrowedColours_;                 ///< By id.
    TrainerQueue queue_;
    QTimer poll_;
    int changesUnderWay_ = 0;
    QThreadPool thread_;  ///< Last, so that it finishes its work before the rest goes.
};

}  // namespace lexiscope

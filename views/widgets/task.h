#pragma once

#include <QObject>

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "core/base/progress.h"

namespace lexiscope {

/// Runs work on a background thread, one job at a time, and delivers only the newest job's result. A job must own
/// everything that it uses, since it may outlive the task.
class Task : public QObject {
    Q_OBJECT

public:
    /// Whether a running job is cancelled or left to finish when a newer one is started.
    enum class Stale { Abandon, Finish };

    explicit Task(QObject* parent, Stale stale = Stale::Abandon) : QObject(parent), stale_(stale) {}
    ~Task() override;

    /// Calls `work(progress)` on another thread, then `done(result)` on this one, or else emits failed.
    template <typename Work, typename Done>
    void start(Work work, Done done) {
        enqueue([work = std::move(work), done = std::move(done)](const Progress& progress) -> Delivery {
            return [done, result = std::make_shared<decltype(work(progress))>(work(progress))] {
                done(std::move(*result));
            };
        });
    }

    /// Drops any answer still to come. Returns whether there was one.
    bool cancel();
    bool isBusy() const { return running_ != nullptr; }

    /// Returns whether any task has a result still to deliver.
    static bool anyBusy();
    static void waitForThreads();

Q_SIGNALS:
    void busyChanged(bool busy);
    void progressed(const QString& stage, double fraction);
    void failed(const QString& message);
    /// Emitted after `failed` if downloading `source` would fix the failure.
    void downloadMissed(const std::string& source);

private:
    using Delivery = std::function<void()>;
    using Job = std::function<Delivery(const Progress&)>;

    void enqueue(Job job);
    void launch();
    void finish(const Delivery& delivery);

    Stale stale_;
    std::shared_ptr<std::atomic<bool>> running_;  ///< The running job's stop flag.
    Job waiting_;
};

/// Runs `work`, and returns what to tell the user if it throws.
std::optional<std::string> failureOf(const std::function<void()>& work);

}  // namespace lexiscope

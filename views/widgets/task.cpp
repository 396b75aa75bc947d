#include "views/widgets/task.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

#include "core/base/stopwatch.h"
#include "core/base/strings.h"
#include "core/base/threads.h"
#include "core/platform/processes.h"

namespace lexiscope {
namespace {

int busyTasks = 0;

QThreadPool& taskPool() {
    // More threads than cores, so that a quick query never waits behind a slow import.
    static QThreadPool pool;
    pool.setMaxThreadCount(16);
    pool.setStackSize(platform::stackBytes);
    return pool;
}

void onWindowThread(std::function<void()> call) {
    QMetaObject::invokeMethod(qApp, std::move(call), Qt::QueuedConnection);
}

}  // namespace

std::optional<std::string> failureOf(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const std::bad_alloc&) {
        return "The machine ran out of memory.";
    } catch (const std::exception& error) {
        return error.what();
    }
}

Task::~Task() {
    if (running_) --busyTasks;
    cancel();
}

bool Task::anyBusy() {
    return busyTasks > 0;
}

void Task::waitForThreads() {
    taskPool().waitForDone();
}

bool Task::cancel() {
    waiting_ = nullptr;
    if (running_) *running_ = true;
    return isBusy();
}

void Task::enqueue(Job job) {
    waiting_ = std::move(job);
    if (running_) {
        if (stale_ == Stale::Abandon) *running_ = true;
        return;
    }
    ++busyTasks;
    launch();
    Q_EMIT busyChanged(true);
}

void Task::launch() {
    running_ = std::make_shared<std::atomic<bool>>(false);
    taskPool().start([job = std::exchange(waiting_, nullptr), stop = running_, self = QPointer(this)] {
        platform::lowerPriority(platform::Priority::Query);
        Stopwatch sinceReport;
        const auto report = [&](std::string_view stage, double fraction) {
            if (sinceReport.seconds() < 0.1) return;
            sinceReport.restart();
            onWindowThread([self, name = qString(stage), fraction] {
                if (self) Q_EMIT self->progressed(name, fraction);
            });
        };
        Delivery delivery;
        std::string missing;
        const auto failure = failureOf([&] {
            try {
                delivery = job({report, [&] { return stop->load(); }});
            } catch (const MissingDownload& error) {
                missing = error.source;
                throw;
            }
        });
        if (failure) {
            delivery = [self, message = qString(*failure), missing] {
                Q_EMIT self->failed(message);
                if (!missing.empty()) Q_EMIT self->downloadMissed(missing);
            };
        }
        onWindowThread([self, delivery = std::move(delivery)] {
            if (self) self->finish(delivery);
        });
    });
}

void Task::finish(const Delivery& delivery) {
    if (waiting_) return launch();
    const bool wanted = !*std::exchange(running_, nullptr);
    --busyTasks;
    Q_EMIT busyChanged(false);
    if (wanted) delivery();
}

}  // namespace lexiscope

#include "core/base/thread_team.h"

#include <QScopeGuard>
#include <QThread>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "core/platform/processes.h"
#include "core/platform/processor.h"

namespace lexiscope {
namespace {

/// One thread of the team, and the state through which the caller hands it work.
class alignas(128) Worker {
public:
    explicit Worker(int number) : thread_(QThread::create([this, number] { serve(number); })) {
        thread_->setStackSize(platform::stackBytes);
        thread_->start();
        // Nothing waits for a late worker afterwards, and a process must not end while a thread is still being born.
        await(State::Idle);
    }

    void offer(const std::function<void(int)>& work) {
        work_ = &work;
        announce(State::Offered);
    }

    /// Takes the offer back, or else waits until the work is done.
    void finish() {
        if (State offered = State::Offered; !state_.compare_exchange_strong(offered, State::Idle)) await(State::Idle);
    }

private:
    enum class State { Starting, Idle, Offered, Running };

    [[noreturn]] void serve(int number) {
        announce(State::Idle);
        for (;;) {
            await(State::Offered);
            if (State offered = State::Offered; !state_.compare_exchange_strong(offered, State::Running)) continue;
            (*work_)(number);
            announce(State::Idle);
        }
    }

    void announce(State state) {
        state_ = state;
        ++announcements_;
        if (sleepers_ == 0) return;
        const std::lock_guard lock(mutex_);
        changed_.notify_all();
    }

    /// A network's loops follow each other within microseconds, and waking a thread takes longer than many of them.
    /// So a thread first spins, then offers its core to other programs between looks, and only then sleeps.
    void await(State state) {
        using Clock = std::chrono::steady_clock;
        constexpr int spins = 2000;
        constexpr std::chrono::milliseconds patience(1);
        while (state_ != state) {
            const unsigned heard = announcements_;
            const auto isNews = [&] { return state_ == state || announcements_ != heard; };
            for (int spin = 0; spin < spins && !isNews(); ++spin) platform::pauseSpinning();
            if (isNews()) continue;
            for (const auto start = Clock::now(); !isNews() && Clock::now() - start < patience;)
                std::this_thread::yield();
            if (isNews()) continue;
            std::unique_lock lock(mutex_);
            ++sleepers_;
            changed_.wait(lock, isNews);
            --sleepers_;
        }
    }

    std::atomic<State> state_ = State::Starting;
    /// A worker that wakes too late for an offer learns from this count that loops are running, and so stays awake.
    std::atomic<unsigned> announcements_ = 0;
    std::atomic<int> sleepers_ = 0;
    const std::function<void(int)>* work_ = nullptr;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::unique_ptr<QThread> thread_;
};

}  // namespace

void runOnTeam(int helpers, const std::function<void(int)>& work) {
    static std::atomic<bool> isBusy = false;
    if (helpers <= 0 || isBusy.exchange(true)) return work(0);
    const auto release = qScopeGuard([] { isBusy = false; });
    // The workers are never destroyed, since they sleep until the process ends.
    static std::deque<Worker>& workers = *new std::deque<Worker>;
    while (std::ssize(workers) < helpers) workers.emplace_back(static_cast<int>(workers.size()) + 1);
    for (int i = 0; i < helpers; ++i) workers[i].offer(work);
    work(0);
    for (int i = 0; i < helpers; ++i) workers[i].finish();
}

}  // namespace lexiscope

#pragma once

#include "core/base/table.h"
#include "core/store/runs.h"

namespace lexiscope {

/// The runs that are training or waiting to, with the time until each is done.
///
/// One long run trains at a time, and one short run beside it, so that a quick question never waits for a lesson.
class Queue {
public:
    /// A run is short if it was estimated at less than this and is not part of a lesson, whose runs may be timed.
    static constexpr double shortSeconds = 10;

    struct Entry {
        Run run;
        bool isShort = false;
        bool awaitsBase = false;
        double secondsLeft = 0;  ///< Its own estimate, corrected by the speed of the runs that were added with it.
        double secondsWaiting = 0;
    };

    Queue() = default;
    /// `runs` must be in the order of listRuns().
    Queue(Workspace& workspace, const std::vector<Run>& runs);

    std::vector<Entry> active;  ///< The runs that are training, and then those that wait, in order.
    std::vector<Entry> paused;  ///< The runs that resumeQueue() would queue: those that were paused or interrupted.

    /// Returns the time until the last active run is done.
    double secondsLeft() const;
    /// Returns the time that a new run would wait.
    double secondsUntilFree(bool isShort) const;
    double pausedSeconds() const;
    /// Returns the waiting runs that may start now. `starting` has the ids of runs whose trainers are on their way.
    std::vector<std::string> due(const std::vector<std::string>& starting) const;
    /// Returns the run that a single trainer should take next, or null if none waits.
    const Run* next() const;
    /// Writes the estimates and the pauses into the runs, for runHeadline().
    void describe(std::vector<Run>& runs) const;
    Table table() const;
};

/// Gives a waiting run another place among those that wait, counting from 0. Throws if the run is not waiting.
void moveInQueue(Workspace& workspace, const std::string& id, size_t place);
/// Stops every active run, at a snapshot if it is training, and remembers them. Runs that are added later still train.
void pauseQueue(Workspace& workspace);
/// Queues the paused and interrupted runs again, in their order and ahead of any others.
void resumeQueue(Workspace& workspace);
void forgetPause(Workspace& workspace, const std::string& id);

}  // namespace lexiscope

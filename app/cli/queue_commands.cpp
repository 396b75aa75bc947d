#include "app/cli/command.h"
#include "core/store/queue.h"

namespace lexiscope::cli {
namespace {

Reply useQueue(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    const Settings& options = invocation.options;
    const auto current = [&] { return Queue(workspace, listRuns(workspace)); };
    if (invocation.given.contains("to") && !invocation.given.contains("move")) throw UsageError("--to needs --move.");
    if (options.flag("pause") && options.flag("resume")) throw UsageError("Give --pause or --resume, not both.");
    if (options.flag("pause")) pauseQueue(workspace);
    if (options.flag("resume")) resumeQueue(workspace);
    if (invocation.given.contains("move"))
        moveInQueue(workspace, findRun(workspace, options.text("move")).id, options.count("to") - 1);
    if (!options.flag("list") && !options.flag("pause") && !options.flag("resume") &&
        !invocation.given.contains("move")) {
        const auto next = [&] {
            const Queue queue = current();
            return queue.next() != nullptr ? std::optional(*queue.next()) : std::nullopt;
        };
        return trainInTurn(invocation, next, true);
    }
    const Queue queue = current();
    const Table table = queue.table();
    const std::string total =
        queue.active.empty() ? "" : fmt::format("The queue needs {} more.\n", formatSeconds(queue.secondsLeft()));
    return {{{"runs", table.toJson()}, {"seconds_left", queue.secondsLeft()}},
            table.rows.empty() ? "The queue is empty.\n" : table.toText() + total};
}

}  // namespace

std::vector<Command> queueCommands() {
    return {{.name = "queue",
             .help = "Train the queued runs in order. With an option, show or change the queue instead.",
             .options = {switchOption("list", "List the runs in their order, with the time that each must wait."),
                         switchOption("pause", "Stop all active runs at a snapshot, and remember them."),
                         switchOption("resume", "Queue the paused and interrupted runs again."),
                         textOption("move", "Give this waiting run another place."),
                         countOption("to", 1, "With --move: the place among the waiting runs, from 1.", 1)},
             .run = useQueue}};
}

}  // namespace lexiscope::cli

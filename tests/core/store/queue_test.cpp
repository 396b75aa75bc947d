#include "core/store/queue.h"

#include "core/store/run_groups.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

Run plannedRun(const std::string& name, Status status, double seconds, const std::string& note = {}) {
    Run run;
    run.id = run.name = name;
    run.status = status;
    run.note = note;
    run.summary.plannedSeconds = run.summary.secondsLeft = seconds;
    return run;
}

Strings namesIn(const Json& queue) {
    Strings names;
    for (const Json& run : queue.at("runs")) names.push_back(run.at("name"));
    return names;
}

}  // namespace

class QueueTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aShortRunStartsBesideALongOneAndOthersCountTheirWait() {
        Lab lab;
        const std::string lesson = std::string(lessonNote) + "“Timed”.";
        const Queue queue(lab.workspace,
                          {plannedRun("quick too", Status::Queued, 2), plannedRun("quick", Status::Queued, 1),
                           plannedRun("taught", Status::Queued, 1, lesson), plannedRun("next", Status::Queued, 50),
                           plannedRun("long", Status::Running, 100)});
        CHECK_EQUAL(queue.due({}), Strings{"quick"});
        CHECK_EQUAL(queue.due({"quick"}), Strings{});
        for (size_t i = 0; const double wait : {0, 100, 150, 0, 1})
            CHECK_NEAR(queue.active.at(i++).secondsWaiting, wait, 0.5);
        CHECK_NEAR(queue.secondsLeft(), 151, 0.5);
    }

    void aSlowFirstSeedCorrectsTheEstimatesOfTheOthers() {
        Lab lab;
        Run first = plannedRun("lstm seed=1", Status::Running, 100);
        first.summary.fraction = 0.1;
        first.summary.seconds = 30;
        first.summary.secondsLeft = 270;
        const Queue queue(lab.workspace, {plannedRun("lstm seed=2", Status::Queued, 100), first});
        CHECK_NEAR(queue.secondsLeft(), 270 + 300, 1);
    }

    void theQueueIsReorderedPausedAndResumedOnTheCommandLine() {
        Lab lab;
        const auto cli = [&](const Strings& arguments) { return askProgram(lab.workspace.folder(), arguments); };
        for (const char* name : {"a1", "b1", "c1"})
            cli({"train", "ngram", "--corpus", "builtin:weather", "--name", name, "--queue"});
        CHECK_EQUAL(namesIn(cli({"queue", "--move", "c1", "--to", "2"})), Strings{"a1", "c1", "b1"});
        CHECK_EQUAL(cli({"queue", "--pause"})["runs"][1]["status"], "paused");
        CHECK_EQUAL(cli({"queue"}), Json::array());
        cli({"stop", "a1"});
        CHECK_EQUAL(namesIn(cli({"queue", "--resume"})), Strings{"c1", "b1"});
        CHECK_EQUAL(namesIn({{"runs", cli({"queue"})}}), Strings{"c1", "b1"});

        cli({"pin", "b1"});
        CHECK_EQUAL(namesIn({{"runs", cli({"runs", "--pinned"})}}), Strings{"b1"});
        cli({"hide", "b1"});
        Json found = cli({"runs", "--search", "NGRAM b1"});
        QVERIFY(found.size() == 1 && found[0]["hidden"] == true && found[0]["pinned"] == false);
    }

    void runsAreGroupedAndNamedByWhatDiffers() {
        std::vector<Run> runs;
        for (const char* name :
             {"ngram smoothing=add-one", "ngram smoothing=add-alpha", "old", "lstm seed=1", "lstm seed=2", "best"})
            runs.push_back(plannedRun(name, Status::Finished, 1));
        Strings groups;
        for (const RunGroup& group : groupRuns(runs, {{"best"}, {"old"}})) {
            Strings labels;
            for (const RunGroup::Member& member : group.members) labels.push_back(member.label);
            std::ranges::sort(labels);
            groups.push_back(join(labels, ", "));
        }
        CHECK_EQUAL(groups, Strings{"best", "smoothing=add-alpha, smoothing=add-one", "seed=1, seed=2", "old"});
    }
};

LEXISCOPE_SUITE(QueueTest)

}  // namespace lexiscope::test

#include "queue_test.moc"

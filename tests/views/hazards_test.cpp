// Things that go wrong only when threads and processes meet at the wrong moment.

#include <fstream>
#include <latch>
#include <thread>

#include "core/api/causal_lm.h"
#include "core/base/threads.h"
#include "core/queries/words/analogy.h"
#include "tests/support/driver.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace lexiscope::test {

class HazardsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSnapshotThatIsDeletedWhileAPageOpensItGivesWayToTheNext() {
        Lab lab;
        int steps = 0;
        const Run stale = lab.train(lab.request({{"steps", 40}, {"validations", 1}, {"snapshots", 1}}, "lstm"),
                                    {{.stopRequested = [&] { return ++steps > 10; }}});
        const Run finished = resumeRun(lab.workspace, stale.id);
        QVERIFY(!stale.weights.empty() && !exists(lab.workspace.file(stale.weights)));
        const auto vectorOf = [&](const Run& run) {
            return ModelCache(lab.workspace.folder()).model<WordVectors>(run)->vector(0);
        };
        CHECK_EQUAL(vectorOf(stale), vectorOf(finished));

        // A model that is open already keeps its mapped file, and one that is not says what happened.
        auto open = ModelCache(lab.workspace.folder()).model<CausalLm>(finished);
        const std::vector<double> before = open->next({});
        deleteRun(lab.workspace, finished.id);
        CHECK_EQUAL(open->next({}), before);
        // Windows cannot delete the file until then.
        open.reset();
        lab.workspace.releaseFiles({});
        QVERIFY(!exists(lab.workspace.file(finished.weights)));
        CHECK_REFUSED(vectorOf(finished), "has been deleted");
        CHECK_REFUSED(askAbout<Neighbors>(lab.workspace, {finished}, {"tool1"}), "has been deleted");
    }

    void aChangeThatOutlivesItsCallerIsMadeButNotReported() {
        Lab lab;
        Driver user(lab.workspace.folder());
        auto gone = std::make_unique<QObject>();
        QObject staying;
        Strings reported;
        user.session.change([](Workspace& workspace) { setPreference(workspace, "made", true); }, gone.get(),
                            [&] { reported.emplace_back("gone"); });
        user.session.reload(&staying, [&] { reported.emplace_back("staying"); });
        gone.reset();
        Driver::waitFor([&] { return !reported.empty(); });
        CHECK_EQUAL(reported, Strings{"staying"});
        CHECK_EQUAL(preference(lab.workspace, "made"), true);
    }

    void manyThreadsShareOneTeam() {
        constexpr int callers = 6;
        std::latch allInside(callers + 2);
        std::atomic<int> helpers = 0;
        {
            std::vector<std::jthread> pool;
            while (pool.size() < callers) {
                pool.emplace_back([&] {
                    onThreads(3, [&](int thread) {
                        helpers += thread > 0 ? 1 : 0;
                        allInside.arrive_and_wait();
                    });
                });
            }
        }
        QCOMPARE(helpers, 2);
    }

    void aCrashedTrainerSaysWhy() {
        Lab lab;
        RunPlan plan = planRun(lab.workspace.folder(), lab.request({{"epochs", 100000}}));
        const std::string id = addRun(lab.workspace, plan).id;
        Driver user(lab.workspace.folder());
        user.click("Train page");
        Driver::waitFor([&] { return user.session.run(id)->summary.epoch > 0; });
        const qint64 trainer = user.session.trainers().processId(id);
        std::ofstream(lab.workspace.folder() / "cache" / ("trainer-" + id + ".log"), std::ios::app)
            << " 12% epoch 3\nfree(): invalid pointer\n";
        killProcess(trainer);
        Driver::waitFor([&] { return !user.session.run(id)->message.empty(); });
        user.settle();
        QCOMPARE(user.session.run(id)->status, Status::Interrupted);
        CHECK_MENTIONS(user.labels(), killedWording, "free(): invalid pointer", "Resume goes on");
        QVERIFY(user.labels().find("12% epoch 3") == std::string::npos);
        CHECK_EQUAL(resumeRun(lab.workspace, id, {{.stopRequested = [] { return true; }}}).message, "");
    }
};

LEXISCOPE_SUITE(HazardsTest)

}  // namespace lexiscope::test

#include "hazards_test.moc"

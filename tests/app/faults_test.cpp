#include <deque>
#include <thread>

#include "core/api/word_vectors.h"
#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/bundles/bundle.h"
#include "core/runs/models.h"
#include "core/store/check.h"
#include "core/store/corpora.h"
#include "tests/support/driver.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

using enum WorkspaceCheck::LeftOvers;

std::map<std::string, std::string> finishedWeights(Workspace& workspace) {
    std::map<std::string, std::string> weights;
    for (const Run& run : listRuns(workspace)) {
        if (run.status == Status::Finished) weights[run.name] = run.weights;
    }
    return weights;
}

}  // namespace

class FaultsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // LEXISCOPE_KILLS=200 is the long form.
    void aKillAtAnyMomentLosesNothingFinished() {
        Lab lab;
        const Path bundle = lab.scratch / "runs.lexiscope";
        writeBundle(lab.workspace, {{lab.train(lab.request({}, "cbow")), lab.train(lab.request({}, "glove"))}}, bundle);
        const std::vector<Strings> actions{
            {"train", "skipgram", "--corpus", lab.corpus.string(), "--threads", "1", "--epochs", "8", "--name", "new"},
            {"train", "gpt", "--corpus", lab.corpus.string(), "--threads", "1", "--dim", "16", "--steps", "12",
             "--name", "new"},
            {"import", bundle.string()},
            {"delete", "lstm", "--yes"},
            {"runs"}};
        struct Outcome {
            std::map<std::string, std::string> before;
            std::map<std::string, std::string> after;
            double seconds = 0;
        };
        std::vector<Outcome> unharmed(actions.size());
        Random random(1);
        const int wanted = std::max(10, qEnvironmentVariableIntValue("LEXISCOPE_KILLS"));
        size_t leftOvers = 0;
        for (int kills = -static_cast<int>(actions.size()), tries = 0; kills < wanted; ++tries) {
            QVERIFY2(tries < 50 * wanted, "the programs keep ending before they can be killed");
            const size_t which = (kills + actions.size()) % actions.size();
            const Scratch scratch;
            const Path folder = copyOfFixture("workspace-2", scratch);
            const bool migrates = which + 1 == actions.size();
            if (Outcome& outcome = unharmed[which]; !migrates || kills < 0) {
                Workspace workspace(folder);
                outcome.before = finishedWeights(workspace);
            }
            // The clock starts at the first write, as most of a short command's life is its loading.
            Program program("lexiscope-cli", folder, actions[which]);
            const auto hasBegun = [&, stamp = last_write_time(folder / "workspace.sqlite")] {
                return exists(folder / "workspace.sqlite-journal") || exists(folder / "locks/writers") ||
                       last_write_time(folder / "workspace.sqlite") != stamp;
            };
            for (const Stopwatch waited; (!migrates || kills >= 0) && !hasBegun() && waited.seconds() < 60;)
                std::this_thread::yield();
            const Stopwatch watch;
            if (kills >= 0) {
                std::this_thread::sleep_for(
                    std::chrono::duration<double>(random.uniform() * (migrates ? 0.002 : unharmed[which].seconds)));
                killProcess(program.processId());
            }
            const int status = program.wait().status;
            const double seconds = watch.seconds();
            Workspace workspace(folder);
            if (kills < 0) {
                QCOMPARE(status, 0);
                unharmed[which] = {unharmed[which].before, finishedWeights(workspace), seconds};
            }
            kills += kills < 0 || status != 0 ? 1 : 0;

            const WorkspaceCheck check(workspace, Clear);
            CHECK_EQUAL(check.problems, Strings());
            leftOvers += check.leftOvers.size();
            CHECK_EQUAL(WorkspaceCheck(workspace, Keep).leftOvers, Strings());
            // A run that was cut short goes on to the very weights that it would have had.
            if (const Run newest = listRuns(workspace).front(); newest.name == "new" && newest.canResume())
                QCOMPARE(resumeRun(workspace, newest.id).status, Status::Finished);
            const auto now = finishedWeights(workspace);
            QVERIFY2(now == unharmed[which].before || now == unharmed[which].after, join(actions[which], " ").c_str());
        }
        qInfo("%d kills left %zu files over", wanted, leftOvers);
    }

    void damagedWeightsAreNamedAndABundleMendsThem() {
        Lab lab;
        const Run run = lab.train(lab.request());
        const Path bundle = lab.scratch / "copy.lexiscope";
        writeBundle(lab.workspace, {{run}}, bundle);
        const Path file = lab.workspace.file(run.weights);
        std::string flipped = contentsOf(file);
        flipped[flipped.size() / 2] ^= 1;
        for (const std::string& bytes : {flipped, flipped.substr(0, 100), std::string()}) {
            bytes.empty() ? void(remove(file)) : writeFile(file, bytes);
            const char* cause = bytes.empty() ? "is missing" : "damaged";
            CHECK_REFUSED(loadAs<WordVectors>(lab.workspace, run), "skipgram", run.weights, cause);
            const Output output = Program("lexiscope-cli", lab.workspace.folder(), {"check"}).wait();
            QCOMPARE(output.status, 1);
            CHECK_MENTIONS(output.out, "skipgram", cause, "1 problem");
            importBundle(lab.workspace, bundle);
            QCOMPARE(loadAs<WordVectors>(lab.workspace, run)->size(), 40U);
        }
    }

    void checkClearsOnlyWhatIsLeftOver() {
        Lab lab;
        lab.train(lab.request());
        const size_t files = lab.fileCount();
        lab.scratch.write("workspace/files/" + contentHash("x") + ".safetensors", "x");
        lab.scratch.write("workspace/files/incoming/" + newId() + ".safetensors", "x");
        lab.scratch.write("workspace/files/my notes.txt", "x");
        QCOMPARE(askProgram(lab.workspace.folder(), {"check", "--dry-run"}).at("left_overs").size(), 2U);
        {
            const StagedFile underWay(lab.workspace, ".safetensors", [](const auto& write) { write("y"); });
            QCOMPARE(askProgram(lab.workspace.folder(), {"check"}).at("left_overs").size(), 1U);
            QCOMPARE(lab.fileCount(), files + 3);
        }
        Driver user(lab.workspace.folder());
        user.click("Check");
        user.settle();
        CHECK_MENTIONS(user.labels(), "All is whole: 1 run", "Cleared 1 left-over");
        QCOMPARE(lab.fileCount(), files + 1);
    }

    void fourTrainersAndTheWindowShareAWorkspace() {
        Lab lab;
        Driver user(lab.workspace.folder());
        user.click("Train page");
        std::deque<Program> trainers;
        for (const char* name : {"a", "b", "c", "d"})
            trainers.emplace_back("lexiscope-cli", lab.workspace.folder(),
                                  Strings{"train", "cbow", "--corpus", lab.corpus.string(), "--threads", "1",
                                          "--epochs", "30", "--name", name});
        Driver::waitFor([&] {
            user.session.change([](Workspace& workspace) { WorkspaceCheck(workspace, Clear).json(); });
            user.settle();
            return std::ranges::count(user.session.runs(), Status::Finished, &Run::status) == 4 ||
                   std::ranges::count(user.session.runs(), Status::Failed, &Run::status) > 0;
        });
        for (Program& trainer : trainers) QCOMPARE(trainer.wait().status, 0);
        for (const auto& [name, weights] : finishedWeights(lab.workspace))
            CHECK_EQUAL(weights, user.session.runs().front().weights);
        CHECK_EQUAL(WorkspaceCheck(lab.workspace, Keep).problems, Strings());
        QCOMPARE(listCorpora(lab.workspace).size(), 1U);
    }
};

LEXISCOPE_SUITE(FaultsTest)

}  // namespace lexiscope::test

#include "faults_test.moc"

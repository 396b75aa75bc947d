#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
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

void setWritable(const Path& folder, bool writable) {
    QProcess::execute("chmod", {"-R", writable ? "u+w" : "a+rX,a-w", folder.c_str()});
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
            {"train", "skipgram", "--corpus", lab.corpus, "--threads", "1", "--epochs", "8", "--name", "new"},
            {"train", "gpt", "--corpus", lab.corpus, "--threads", "1", "--dim", "16", "--steps", "12", "--name", "new"},
            {"import", bundle},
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
                kill(static_cast<pid_t>(program.processId()), SIGKILL);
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

    void aFullDiskIsNamedAndTheRunGoesOnAfterwards() {
        Lab lab;
        const Run earlier = lab.train(lab.request());
        const auto withRoom = [&](rlim_t bytes, const Strings& arguments) {
            const rlimit limit{bytes, bytes};
            return Program("lexiscope-cli", lab.workspace.folder(), arguments, [&] { setrlimit(RLIMIT_FSIZE, &limit); })
                .wait();
        };
        const Output training =
            withRoom(400'000, {"train", "cbow", "--corpus", lab.corpus, "--dim", "3000", "--epochs", "1"});
        QCOMPARE(training.status, 1);
        CHECK_MENTIONS(training.err, "cannot be written", "too large");
        const Path kept = lab.scratch.write("kept.lexiscope", "an earlier bundle");
        CHECK_MENTIONS(withRoom(2000, {"bundle", "skipgram", "--out", kept}).err, "kept.lexiscope cannot be written");
        CHECK_EQUAL(contentsOf(kept), "an earlier bundle");
        CHECK_MENTIONS(withRoom(2000, {"note", "skipgram", "lost"}).err, "disk");
        // A trainer that could not even record its end must not lock readers out.
        lab.workspace.database().query("UPDATE runs SET status = 'running' WHERE model = 'cbow'");
        CHECK_MENTIONS(withRoom(2000, {"runs"}).out, "interrupted");
        QCOMPARE(withRoom(2000, {"neighbors", "skipgram", "fruit1", "-k", "1"}).status, 0);
        CHECK_EQUAL(WorkspaceCheck(lab.workspace, Clear).problems, Strings());
        QVERIFY(findRun(lab.workspace, earlier.id) == earlier);
        QCOMPARE(resumeRun(lab.workspace, findRun(lab.workspace, "cbow").id).status, Status::Finished);
    }

    void aReadOnlyWorkspaceAnswersAndRefusesChanges() {
        const Scratch scratch;
        const Path folder = copyOfFixture("workspace-1-ngrams", scratch);
        // Nothing is read-only to root, so it gives that up. Whoever it becomes must still reach the program.
        const auto asUser = [&](const Strings& arguments) {
            return Program("lexiscope-cli", folder, arguments,
                           [] {
                               if (geteuid() == 0 && setuid(65534) != 0) _exit(99);
                           })
                .wait();
        };
        if (asUser({"--version"}).out.empty()) QSKIP("The build is out of reach for a user without root's rights.");
        const std::string before = contentsOf(folder / "workspace.sqlite");
        setWritable(folder.parent_path(), false);
        const auto writableAgain = qScopeGuard([&] { setWritable(folder.parent_path(), true); });
        CHECK_EQUAL(asUser({"eval", "counted", "--corpus", "builtin:weather", "--json"}).json().at("oov"), 0);
        QCOMPARE(asUser({"check"}).status, 0);
        for (const Strings& change : std::vector<Strings>{{"train", "ngram", "--corpus", "builtin:weather"},
                                                          {"rename", "counted", "x"},
                                                          {"delete", "counted", "--yes"}}) {
            const Output output = asUser(change);
            QCOMPARE(output.status, 1);
            CHECK_MENTIONS(output.err, "read-only");
        }
        QVERIFY(contentsOf(folder / "workspace.sqlite") == before);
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
            trainers.emplace_back(
                "lexiscope-cli", lab.workspace.folder(),
                Strings{"train", "cbow", "--corpus", lab.corpus, "--threads", "1", "--epochs", "30", "--name", name});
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

    void localesAndOddPathsChangeNoAnswer() {
        const Scratch scratch;
        const std::string script =
            "export LEXISCOPE_WORKSPACE=\"$PWD/$LC_ALL it's ü\"\n"
            "lexiscope-cli train ngram --corpus 'İşler ıı/a b.txt' --smoothing add-alpha --alpha 0.25 --name \"İ'I\" "
            ">/dev/null\n"
            "lexiscope-cli score \"İ'I\" 'THIS IS IT'\n"
            "lexiscope-cli predict \"İ'I\" 'this' --json\n"
            "lexiscope-cli export \"İ'I\" --format bundle --out 'İşler ıı/é.lexiscope'\n"
            "lexiscope-cli import 'İşler ıı/v.txt' >/dev/null\n"
            "lexiscope-cli export v --format glove --out 'İşler ıı/w.txt'\n"
            "cat 'İşler ıı/w.txt'\n";
        scratch.write("İşler ıı/a b.txt", "THIS IS IT.\nThis is not it.\n");
        scratch.write("İşler ıı/v.txt", "a 1.5 -2.25\nI 0.125 3e-2\n");
        const Output plain = runScript(scratch / "", "export LC_ALL=C\n" + script);
        CHECK_MENTIONS(plain.out, "a 1.5 -2.25", "\"probability\": 0.");
        for (const std::string name : {"de_DE", "tr_TR"}) {
            const Output local =
                runScript(scratch / "", fmt::format("localedef -i {0} -f UTF-8 ./{0}.UTF-8; export LOCPATH=$PWD "
                                                    "LC_ALL={0}.UTF-8; locale decimal_point\n",
                                                    name) +
                                            script);
            CHECK_EQUAL(local.out, ",\n" + plain.out);
        }
    }
};

LEXISCOPE_SUITE(FaultsTest)

}  // namespace lexiscope::test

#include "faults_test.moc"

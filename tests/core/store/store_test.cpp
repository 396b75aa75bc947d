#include "core/api/translator.h"
#include "core/eval/masked_scores.h"
#include "core/eval/neighbours.h"
#include "core/eval/task_scores.h"
#include "core/queries/tasks/typed_labels.h"
#include "core/runs/models.h"
#include "core/store/corpora.h"
#include "core/store/metrics.h"
#include "core/store/run_lock.h"
#include "core/store/snapshots.h"
#include "core/store/views.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

namespace lexiscope::test {

class StoreTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runsAreFoundByNameIdOrPrefix() {
        Lab lab;
        const auto add = [&](const std::string& name) {
            return insertRun(lab.workspace, {.name = name, .model = "skipgram"}, "auto");
        };
        const Run old = add("x'; DROP TABLE runs; --");
        const Run fresh = add(old.name);
        CHECK_EQUAL(findRun(lab.workspace, old.name).id, fresh.id);
        CHECK_EQUAL(findRun(lab.workspace, "x'").id, fresh.id);
        CHECK_EQUAL(findRun(lab.workspace, old.id.substr(0, 12)).id, old.id);
        QVERIFY(old.colour != fresh.colour);
        CHECK_EQUAL(add("").name, "auto");
        CHECK_EQUAL(add("").name, "auto 2");
        CHECK_EQUAL(findRun(lab.workspace, "auto").name, "auto");
        CHECK_EQUAL(findRun(lab.workspace, add("007").id).name, "007");
        CHECK_REFUSED(findRun(lab.workspace, "aut"), "could mean", "auto 2");
        CHECK_REFUSED(findRun(lab.workspace, "%"), "no run");
        CHECK_REFUSED(renameRun(lab.workspace, old.id, " "), "blank");
    }

    void aRunIsRunningOnlyWhileItsLockIsHeld() {
        Lab lab;
        const Run run = insertRun(lab.workspace, {.model = "skipgram"}, "run");
        {
            const RunLock lock(lab.workspace, run.id);
            setStatus(lab.workspace, run.id, Status::Running);
            QCOMPARE(findRun(lab.workspace, run.id).status, Status::Running);
            CHECK_REFUSED(deleteRun(lab.workspace, run.id), "Stop it first");
            CHECK_REFUSED(resumeRun(lab.workspace, run.id), "running");
        }
        QCOMPARE(listRuns(lab.workspace).at(0).status, Status::Interrupted);
    }

    void sharedFilesGoWithTheirLastUser() {
        Lab lab;
        const Run first = lab.train(lab.request());
        const size_t files = lab.fileCount();
        QCOMPARE(files, 6U);  // the corpus, four snapshots, and the state of the last
        const Run twin = lab.train(lab.request());
        QCOMPARE(lab.fileCount(), files);
        deleteRun(lab.workspace, first.id);
        QCOMPARE(lab.fileCount(), files);
        const StoredCorpus corpus = listCorpora(lab.workspace).at(0);
        CHECK_REFUSED(deleteCorpus(lab.workspace, corpus), twin.name);
        deleteRun(lab.workspace, twin.id);
        deleteCorpus(lab.workspace, corpus);
        QCOMPARE(lab.fileCount(), 0U);
        QVERIFY(loadMetrics(lab.workspace, twin.id).empty());
    }

    void aFailedTransactionChangesNothing() {
        Lab lab;
        CHECK_REFUSED(lab.workspace.database().transaction([&] {
            saveView(lab.workspace, "lost", {"home"});
            throw Error("stop");
        }),
                      "stop");
        QVERIFY(listViews(lab.workspace).empty());
    }

    void foreignDatabasesAreRefusedUntouched() {
        for (const auto& [sql, cause] : {std::pair{"PRAGMA user_version = 99", "newer Lexiscope"},
                                         {"CREATE TABLE mine (x)", "not a Lexiscope workspace"}}) {
            const Scratch scratch;
            const Path file = scratch / "workspace.sqlite";
            Database(file).query(sql);
            const std::string before = contentsOf(file);
            CHECK_REFUSED(Workspace(file.parent_path()), cause);
            QVERIFY(contentsOf(file) == before);
        }
    }

    void viewsRoundTripAndRefuseNewerVersions() {
        Lab lab;
        const ViewState view{"words", {"a"}, "<b>x</b> \"y\"", {{"epoch", 2}}};
        saveView(lab.workspace, "mine", view);
        QVERIFY(findView(lab.workspace, "mine").state == view);
        for (const std::string& variant : savedVariants(toText(view.json(), 2) + '\n'))
            QVERIFY(ViewState::read(lab.scratch.write("view", variant)) == view);
        CHECK_REFUSED(ViewState::from({{"version", 2}, {"page", "words"}}), "newer");
        CHECK_REFUSED(ViewState::read(lab.scratch.write("view", "{oops")), "not JSON", "line 1");
    }

    // The fixtures were written by earlier releases and are never regenerated.
    void ngramRunsOfFormatOneScoreAsTheyDid() {
        const Scratch scratch;
        Workspace workspace(copyOfFixture("workspace-1-ngrams", scratch));
        for (const auto& [name, log10] :
             {std::pair{"counted", -2.64888}, {"imported", -2.64888}, {"mixed", -2.22047}}) {
            CHECK_NEAR(
                ScoredText(*loadAs<CausalLm>(workspace, findRun(workspace, name)), "the rain falls", false).total.log10,
                log10, 1e-5);
        }
    }

    void networksOfFormatTwoScoreAsTheyDidAndGoOnTraining() {
        const Scratch scratch;
        Workspace workspace(copyOfFixture("workspace-2", scratch));
        const Json expected = Json::parse(contentsOf(scratch / "workspace-2/scores.json"));
        QCOMPARE(listRuns(workspace).size(), expected.size() + 1);
        for (const auto& [name, log10] : expected.items()) {
            const Run run = findRun(workspace, name);
            const ScoredText scored = hasCapability(run, MaskedLm::capability)
                                          ? scoreMasked(*loadAs<MaskedLm>(workspace, run), "the rain falls")
                                          : ScoredText(*loadAs<CausalLm>(workspace, run), "the rain falls", false);
            CHECK_NEAR(scored.total.log10, log10.get<double>(), 1e-4);
        }
        QCOMPARE(resumeRun(workspace, findRun(workspace, "stopped").id).status, Status::Finished);
    }

    // Each entry has a command's arguments, a place in its JSON, and what stood there.
    void recordedAnswersStillHold_data() {
        QTest::addColumn<QString>("fixture");
        for (const char* name : {"workspace-3-models", "workspace-4"}) QTest::newRow(name) << name;
    }

    void recordedAnswersStillHold() {
        const QFETCH(QString, fixture);
        const Scratch scratch;
        const Path folder = copyOfFixture(fixture.toStdString(), scratch);
        const Json entries = Json::parse(contentsOf(folder / "answers.json"));
        QVERIFY(entries.size() > 5);
        for (const Json& entry : entries) {
            const Json answer = Program("lexiscope-cli", folder, entry.at(0).get<Strings>()).wait().json();
            const Json& found = answer.at(Json::json_pointer(entry.at(1).get<std::string>()));
            if (found.is_number()) CHECK_NEAR(found.get<double>(), entry.at(2).get<double>(), 1e-3);
            if (!found.is_number()) CHECK_EQUAL(found, entry.at(2));
        }
    }

    void tasksOfFormatThreeAnswerAsTheyDidAndGoOnTraining() {
        const Scratch scratch;
        Workspace workspace(copyOfFixture("workspace-3", scratch));
        const Json expected = Json::parse(contentsOf(scratch / "workspace-3/answers.json"));
        // The base of "orphan" has been deleted.
        for (const char* name : {"probe", "taglm", "orphan"}) {
            const TypedLabels labels(*loadAs<Labeller>(workspace, findRun(workspace, name)), {"metal3 tool1"});
            CHECK_EQUAL(labels.answers.at(1).label, expected.at(name).at("label"));
            CHECK_NEAR(labels.answers.at(1).probability, expected.at(name).at("probability").get<double>(), 2e-3);
        }
        const auto translator = loadAs<Translator>(workspace, findRun(workspace, "translator"));
        CHECK_EQUAL(translator->translate(Words{"q1 q2 q3"}, 0, {}).at(0).words, expected.at("translator"));
        QCOMPARE(resumeRun(workspace, findRun(workspace, "stopped").id).status, Status::Finished);
    }

    void aWorkspaceOfFormatOneOpensWhole() {
        const Scratch scratch;
        Workspace workspace(copyOfFixture("workspace-1", scratch));
        QCOMPARE(listRuns(workspace).size(), 4U);

        const Run finished = findRun(workspace, "finished");
        CHECK_EQUAL(finished.note, "A note with “quotes”.");
        QCOMPARE(listSnapshots(workspace, finished.id).size(), 3U);
        QCOMPARE(loadMetrics(workspace, finished.id).at("valid/loss").size(), 2U);
        QCOMPARE(loadResults(workspace, finished.id).size(), 1U);
        const auto vectors = loadAs<WordVectors>(workspace, finished);
        QVERIFY(
            vectors->word(search(*vectors, parseWordQuery(*vectors, "Fruit1")).best.at(0).word).starts_with("fruit"));
        QVERIFY(loadCorpus(workspace, findCorpus(workspace, "topics.txt")).text.starts_with("river"));

        CHECK_EQUAL(loadAs<WordVectors>(workspace, findRun(workspace, "imported"))->vector(1), Vector{0.5, -2});
        CHECK_EQUAL(findView(workspace, "A view").state.text, "fruit1 - fruit2 + metal1");
        for (const char* name : {"stopped", "queued"})
            QCOMPARE(resumeRun(workspace, findRun(workspace, name).id).status, Status::Finished);
    }
};

LEXISCOPE_SUITE(StoreTest)

}  // namespace lexiscope::test

#include "store_test.moc"

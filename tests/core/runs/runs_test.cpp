#include <QProcess>
#include <QRegularExpression>

#include "core/queries/words/evaluation_sets.h"
#include "core/queries/words/watch.h"
#include "core/runs/command_line.h"
#include "core/runs/exchange.h"
#include "core/store/queue.h"
#include "core/store/snapshots.h"
#include "tests/support/samples.h"

namespace lexiscope::test {

class RunsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSmallerWidthIsSuggestedOnlyIfTheHeadsCanShareIt() {
        const Lab lab;
        for (const char* model : {"gpt", "bert"}) {
            const RunRequest request{.model = model,
                                     .sources = {{"train", lab.corpus.string()}},
                                     .settings = {{"dim", 1000}, {"heads", 8}},
                                     .memoryLimit = 150'000'000};
            const QString refusal = qString(refusalOf([&] { planRun(lab.workspace.folder(), request); }));
            const int width =
                refusal.section("would fit with --dim ", 1).section(QRegularExpression("\\D"), 0, 0).toInt();
            QVERIFY2(width > 0 && width % 8 == 0, qPrintable(refusal));
        }
    }

    void aSmallTextGetsItsOwnDefaultsAndSaysSo() {
        Lab lab;
        RunRequest request{.model = "skipgram",
                           .sources = {{"train", lab.scratch.write("small.txt", topicText(99)).string()}}};
        const RunPlan small = planRun(lab.workspace.folder(), request);
        QCOMPARE(small.settings.integer("min-count"), 1);
        CHECK_MENTIONS(small.warnings.at(0), "99 sentences", "--min-count 1");
        request.settings["min-count"] = 3;
        QCOMPARE(planRun(lab.workspace.folder(), request).settings.integer("min-count"), 3);
        QCOMPARE(planRun(lab.workspace.folder(), lab.request()).settings.integer("min-count"), 5);
    }

    void whatCannotFitIsRefusedWithASettingThatWould() {
        Lab lab;
        RunRequest request = lab.request({{"dim", 100000}});
        request.memoryLimit = 40'000'000;
        const std::string refusal = refusalOf([&] { planRun(lab.workspace.folder(), request); });
        CHECK_MENTIONS(refusal, "memory", "40 MB");
        request.settings["dim"] = QRegularExpression(R"(--dim (\d+))").match(qString(refusal)).captured(1).toInt();
        const Estimate estimate = planRun(lab.workspace.folder(), request).estimate;
        QVERIFY(estimate.memoryBytes <= 40'000'000 && estimate.seconds > 0);
    }

    void aDuplicateKeepsDataAndSettingsButTakesChanges() {
        Lab lab;
        const Run original = lab.train(lab.request({{"window", 2}}));
        std::filesystem::remove(lab.corpus);
        RunRequest request = duplicateRequest(original);
        CHECK_EQUAL(lab.train(request).weights, original.weights);
        request.change({{"tokenizer", "whitespace"}});
        const Run changed = lab.train(request);
        QVERIFY(changed.settings["window"] == 2 && changed.settings["fold-case"] == false &&
                changed.corpora == original.corpora);
        CHECK_EQUAL(changed.parents.at("duplicate of"), original.id);
    }

    void theQueueRunsOldestFirstAndSkipsWhatLeftIt() {
        Lab lab;
        Strings ids;
        for (int i = 0; i < 3; ++i) {
            RunPlan plan = planRun(lab.workspace.folder(), lab.request());
            ids.push_back(addRun(lab.workspace, plan).id);
        }
        requestStop(lab.workspace, ids[0]);
        const Queue queue(lab.workspace, listRuns(lab.workspace));
        CHECK_EQUAL(queue.next()->id, ids[1]);
        QCOMPARE(resumeRun(lab.workspace, ids[0], {}, true).status, Status::Stopped);
        QCOMPARE(resumeRun(lab.workspace, ids[1], {}, true).status, Status::Finished);
    }

    void snapshotsAreThinnedForManyEpochs() {
        Lab lab;
        const Run run = lab.train(lab.request({{"epochs", 7}, {"snapshots", 3}}));
        std::vector<double> epochs;
        for (const StoredSnapshot& snapshot : listSnapshots(lab.workspace, run.id))
            epochs.push_back(snapshot.position.epoch);
        CHECK_EQUAL(epochs, std::vector<double>{0, 3, 6, 7});
        const Table watched = askAbout<WordWatch>(lab.workspace, {run}, {"Tool1, river2"}).table;
        CHECK_EQUAL(watched.columns, Strings{"Epoch", "tool1", "river2"});
        QVERIFY(watched.rows.size() == 4 && watched.rows[0][0].text == "7" &&
                watched.rows[0][2].text.starts_with("river"));
    }

    void aRefusedImportAddsNothing() {
        Lab lab;
        CHECK_REFUSED(importRun(lab.workspace, lab.scratch.write("bad.vec", "a 1 2\nb nan 1\n")), "NaN");
        QVERIFY(listRuns(lab.workspace).empty() && lab.fileCount() == 0);
        const Run run = importRun(lab.workspace, lab.scratch.write("good.txt.gz", "5 2\na 1 2\n"));
        QVERIFY(run.name == "good" && run.warnings.size() == 1 && run.summary.dimension == 2);
    }

    void theBuiltInAnalogiesAreWellFormed() {
        const VectorEvaluation evaluation = evaluateVectors(*vectorsOf({{"a", {1}}}), {.source = "builtin:analogies"});
        QVERIFY(evaluation.warnings.empty() && evaluation.json["skipped"] > 300 &&
                evaluation.json["sections"].size() > 5);
    }
};

LEXISCOPE_SUITE(RunsTest)

}  // namespace lexiscope::test

#include "runs_test.moc"

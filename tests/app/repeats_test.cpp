// A run gives the same weights on any machine, and one that has diverged never counts as finished.
#include <set>

#include "core/api/stored_settings.h"
#include "core/models/catalogue.h"
#include "core/store/snapshots.h"
#include "tests/support/program.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {

class RepeatsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void weightsDoNotDependOnThreadsOrCores_data() {
        QTest::addColumn<QString>("model");
        for (const char* model : {"lstm", "gpt", "bert", "elmo"}) QTest::newRow(model) << model;
    }

    void weightsDoNotDependOnThreadsOrCores() {
        QFETCH(QString, model);
        Lab lab;
        std::set<std::string> outcomes;
        for (const std::string threads : {"1", "2", "8"}) {
            // The batch is large enough for several shards, and the program acts as if it had that many cores.
            const Output trained =
                Program("lexiscope-cli", lab.workspace.folder(),
                        {"train", model.toStdString(), "--corpus", lab.corpus.string(), "--threads", threads, "--dim",
                         "16", "--batch", "160", "--steps", "4", "--validations", "2", "--snapshots", "1", "--json"},
                        {}, {{"OMP_NUM_THREADS", qString(threads)}})
                    .wait();
            QVERIFY2(trained.status == 0, trained.err.c_str());
            outcomes.insert(findRun(lab.workspace, trained.json().at("id")).weights +
                            toText(trained.json().at("metrics")));
        }
        QCOMPARE(outcomes.size(), 1U);
    }

    void noDefaultPresetOrLessonHasATimeLimit() {
        for (const Family* family : trainableFamilies()) {
            const Json defaults = Settings(family->declaration, Json::object()).json();
            for (const Preset& preset : family->presets)
                QVERIFY2(preset.settings.value("max-seconds", defaults.value("max-seconds", 0.0)) == 0,
                         family->name.c_str());
            // Only a run that is older than a setting may be taken for one.
            CHECK_EQUAL(migratedSettings(defaults), defaults);
        }
        for (const auto& lesson : std::filesystem::directory_iterator(dataFolder() / "lessons"))
            QVERIFY2(contentsOf(lesson).find("max-seconds") == std::string::npos, lesson.path().string().c_str());
    }

    void aBudgetOfTokensEndsARunAndGivesWayToAnyOtherLimit() {
        Lab lab;
        const auto request = [&](const Json& settings) {
            RunRequest asked{.model = "lstm",
                             .sources = {{"train", lab.corpus.string()}},
                             .settings = {{"dim", 8}, {"hidden", 8}, {"batch", 10}, {"context", 10}}};
            asked.settings.update(settings);
            return asked;
        };
        const Run run = lab.train(request({{"tokens", 1950}}));
        QCOMPARE(listSnapshots(lab.workspace, run.id).back().position.step, 2000U);
        QVERIFY(planRun(lab.workspace.folder(), request(Json::object())).settings.count("tokens") > 0);
        for (const Json& limit :
             {Json{{"epochs", 2}}, Json{{"steps", 2}}, Json{{"max-seconds", 2}}, Json{{"max-seconds", 0}}})
            QCOMPARE(planRun(lab.workspace.folder(), request(limit)).settings.count("tokens"), 0U);
    }

    void aRunThatDivergesInItsLastStepFailsAndEveryAnswerSaysSo() {
        Lab lab;
        const auto run = [&](const Strings& arguments) {
            return Program("lexiscope-cli", lab.workspace.folder(), arguments).wait();
        };
        const Output trained = run({"train", "gpt", "--corpus", lab.corpus.string(), "--lr", "100", "--steps", "1",
                                    "--dim", "16", "--batch", "4", "--warmup", "0"});
        QCOMPARE(trained.status, 1);
        CHECK_MENTIONS(trained.err, "diverged at step 1");
        for (const char* command :
             {"generate", "predict", "score", "neighbors", "attention", "embed", "tokenize", "rescore"})
            CHECK_MENTIONS(run({command, "gpt", "fruit1"}).err, "Warning: “gpt” failed");
    }
};

LEXISCOPE_SUITE(RepeatsTest)

}  // namespace lexiscope::test

#include "repeats_test.moc"

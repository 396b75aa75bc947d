#include "tests/support/driver.h"
#include "tests/support/tasks.h"
#include "views/plots/heat_map.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope::test {

class TasksJourneysTest : public QObject {
    Q_OBJECT

    static void openTab(Driver& user, const QString& tab) {
        user.click(tab);
        user.settle();
        const QRect page = user.window.currentPage().geometry();
        QVERIFY2(page.bottom() < 720 && page.right() < 1280 - 232, qPrintable(tab));
    }

private Q_SLOTS:
    void oneButtonPretrainsAndTunesOnBuiltInData() {
        const Scratch scratch;
        Driver user(scratch / "workspace");
        user.session.trainers().setEnabled(false);
        user.click("Tasks page");
        user.click("Pretrain an LSTM and tune it");
        Driver::waitFor([&] { return user.session.runs().size() == 2; });
        user.settle();
        CHECK_MENTIONS(user.labels(), "queued after its base", "awd-lstm (awd-lstm on Sentences) → ulmfit");

        // The same chain with a far smaller model.
        Workspace workspace(scratch / "workspace");
        workspace.database().query(
            "UPDATE runs SET settings = json_set(settings, '$.steps', 20, '$.validations', 1, '$.snapshots', 1)");
        workspace.database().query(
            "UPDATE runs SET settings = json_set(settings, '$.dim', 8, '$.hidden', 8, '$.\"max-vocab\"', 300) WHERE "
            "model = 'awd-lstm'");
        user.session.trainers().setEnabled(true);
        user.waitForTheQueue(2);
        CHECK_MENTIONS(user.labels(), "Worst mistakes", "of Definition category, validation part");
        QVERIFY(user.find<HeatMap>("Confusion matrix").data().rows.size() > 30);
        openTab(user, "Before and after");
        user.click("Train it without ULMFiT's methods");
        user.waitForTheQueue(3);
        CHECK_EQUAL(user.runCommands().at(0)["forgetting"].at(1)["methods"], "no method");
    }

    void aTaskIsSetUpTrainedExaminedAndCompared() {
        TuningLab lab;
        const RunRequest request =
            lab.on("bert", qString(labelledTopics(300)).replace("\ttool", "\t<b>tool").toStdString());
        Driver user(lab.workspace.folder());
        user.window.open(
            {"tasks",
             {},
             {},
             {{"form", {{"corpus", request.sources.at("train")}, {"settings", {{"steps", 400}, {"lr", 0.005}}}}}}});
        user.settle();
        CHECK_MENTIONS(user.find<TokenStrip>().table().toCsv(), "[CLS]", "[SEP]");
        CHECK_MENTIONS(user.window.currentPage().commands().at(0), "train finetune", "--base", "--steps 400");
        user.click("Train");
        user.waitForTheQueue(2);
        auto& matrix = user.find<HeatMap>("Confusion matrix");
        Q_EMIT matrix.picked(1, 1);
        user.settle();
        const size_t count =
            user.find<TableFigure>(qString(inQuotes(matrix.data().rows.at(1).toStdString()) + " predicted correctly"))
                .table()
                .rows.size();
        QVERIFY(count > 0 && count == static_cast<size_t>(matrix.data().at({1, 1})));
        CHECK_EQUAL(user.runCommands("mistakes").at(0)["confusion"][1][1], count);

        openTab(user, "Try");
        user.type("Text", "tool1 tool2 tool3 tool4");
        user.pickNextFile(lab.scratch.write("new.txt", "metal1 metal2 metal3 metal4\n"));
        user.click("Choose a file…");
        user.settle();
        CHECK_EQUAL(user.find<TableFigure>("Labelled rows").table().rows.at(0).at(1).text, "metal");
        CHECK_EQUAL(user.runCommands("tool1").back()["results"][0]["label"], "<b>tool");

        openTab(user, "Before and after");
        QVERIFY(user.find<HeatMap>("Before").data().rows == user.find<HeatMap>("After").data().rows);
        QVERIFY(user.find<HeatMap>("Before").data().values != user.find<HeatMap>("After").data().values);

        openTab(user, "Pretraining");
        user.type("Label counts", "16");
        user.type("Seeds", "1");
        user.click("Compare from scratch, frozen and fine-tuned");
        user.waitForTheQueue(5);
        const Json row = user.runCommands().at(0)["scores"].at(0);
        QVERIFY(row["labels"] == 16 && row["scratch"]["seeds"] == 1 && row["frozen"]["seeds"] == 1 &&
                row["tfidf"] > row["majority"]);
        for (const char* tab : {"New run", "Results"}) openTab(user, tab);
    }
};

LEXISCOPE_SUITE(TasksJourneysTest)

}  // namespace lexiscope::test

#include "tasks_journeys_test.moc"

#include <QComboBox>

#include "tests/support/driver.h"
#include "tests/support/legibility.h"
#include "tests/support/tasks.h"
#include "views/plots/dot_rows.h"
#include "views/plots/heat_map.h"
#include "views/plots/share_bars.h"
#include "views/plots/use_panels.h"

namespace lexiscope::test {

class LayersJourneysTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void oneButtonQueuesAnElmoAndThreeTasksAndThePageFillsIn() {
        const Scratch scratch;
        Driver user(scratch / "workspace");
        user.session.trainers().setEnabled(false);
        user.click("Layers page");
        user.click("Train ELMo and three tasks");
        Driver::waitFor([&] { return user.session.runs().size() == 10; });
        user.settle();
        CHECK_MENTIONS(user.labels(), "on their way", "9 runs");

        // The same chain with a far smaller model, and the first seeds only.
        Workspace workspace(scratch / "workspace");
        workspace.database().query(
            "UPDATE runs SET settings = json_set(settings, '$.steps', 30, '$.dim', 8, '$.hidden', 8, '$.filters', 16, "
            "'$.\"max-vocab\"', 300, '$.validations', 1, '$.snapshots', 1) WHERE model = 'elmo'");
        workspace.database().query("DELETE FROM runs WHERE model = 'probe' AND name NOT LIKE '%seed=1'");
        user.session.trainers().setEnabled(true);
        user.waitForTheQueue(4);
        CHECK_MENTIONS(user.find<ShareBars>().accessibleDescription().toStdString(), "Part of speech 0.",
                       "Word sense 0.", "Definition category 0.");
        CHECK_MENTIONS(user.labels(), "Part of speech · test accuracy", "many meanings: “bank”");
        QVERIFY(user.window.currentPage().geometry().bottom() < 720);
    }

    void draggedWeightsChangeTheScoreAsOnTheCommandLine() {
        TaskLab lab;
        RunRequest request = lab.on("probe");
        request.name = "<b>before</b>";
        request.sources["valid"] = lab.scratch.write("valid.conll", previousTopics(80, 2)).string();
        const Run probe = lab.train(request);
        Driver user(lab.workspace.folder());
        user.window.open(viewOfRun(probe));
        user.settle();
        CHECK_MENTIONS(user.find<DotRows>().accessibleDescription().toStdString(), "characters", "LSTM 2", "mix");
        auto& bars = user.find<ShareBars>();
        for (const size_t border : {1, 0}) {
            QTest::mousePress(&bars, Qt::LeftButton, {}, bars.borderAt(0, border).toPoint() - QPoint(1, 0));
            QTest::mouseMove(&bars, {bars.width() - 1, 20});
            QTest::mouseRelease(&bars, Qt::LeftButton);
            user.settle();
        }
        CHECK_EQUAL(bars.accessibleDescription().toStdString(), "<b>before</b> 1.00 0.00 0.00");
        const double dragged = user.runCommands("mistakes").back().at("accuracy");
        QVERIFY(dragged < 0.4);  // the characters alone know nothing of the word before
        CHECK_MENTIONS(user.labels(), "Your weights score " + formatPercent(dragged),
                       formatPercent(lab.last(probe, "valid/accuracy")));
        QTest::keyClick(&bars, Qt::Key_Minus);
        CHECK_MENTIONS(bars.accessibleDescription().toStdString(), " 0.95 ");
        user.click("Back to the learned");
        user.click("Training");
        user.settle();
        user.exportCard("Weights during training", lab.scratch / "path.csv");
        CHECK_MENTIONS(contentsOf(lab.scratch / "path.csv"), "LSTM 1,0,0,0,0.333");

        user.click("Label");
        user.type("Sentence", "metal1 tool2");
        CHECK_EQUAL(user.runCommands().back()["results"][1]["label"], "metal");
        user.click("Edit a word");
        user.type("Edited sentence", "metal1 fruit2");
        const HeatData& moves = user.find<HeatMap>().data();
        QVERIFY(moves.at({0, 1}) == 0 && moves.at({0, 2}) > 0);
        CHECK_EQUAL(user.runCommands().back()["largest_unseen"], 0.0);
    }

    void usesAreAddedSelectedAndNamed() {
        TaskLab lab;
        Driver user(lab.workspace.folder());
        user.window.open({"layers", {}, "tool1"});
        user.settle();
        CHECK_MENTIONS(user.labels(), "No task yet", "60 uses");
        for (const char* sentence : {"river1 river2 tool1 river3", "river2 river1 Tool1 river4", "no such word"})
            user.type("Add a sentence", sentence);
        CHECK_MENTIONS(user.labels(), "62 uses", "needs the word");
        auto& panels = user.find<UsePanels>();
        QTest::keyClick(&panels, Qt::Key_Right, Qt::ShiftModifier);
        CHECK_EQUAL(panels.accessibleDescription().toStdString(), "river1 river2 [tool1] river3");
        user.type("Name of the sense", "=wet");
        QTest::mouseClick(&panels, Qt::LeftButton, {}, panels.pixelOf(2, 5).toPoint());
        user.type("Name of the sense", "dry");
        const Json shown = user.runCommands().back();
        CHECK_EQUAL(shown["uses"][0]["sense"], "=wet");
        QVERIFY(shown["similarity"][2]["within_senses"] > shown["similarity"][2]["between_senses"] &&
                shown["nearest"].size() == 12);
        user.pick("Colour by", "2 clusters");
        user.click("Clear mine");
        user.settle();
        CHECK_MENTIONS(user.labels(), "60 uses");
        QVERIFY(Legibility(user.window).shows("same cluster"));
        user.type("Word", "unheard");
        CHECK_MENTIONS(user.labels(), "“unheard” does not occur");
    }

    void aFileIsPreviewedItsColumnIsChosenAndItIsProbed() {
        TaskLab lab;
        const QString table = qString(labelledTopics(200)).replace('\n', "\tx\n").replace("label\tx", "topic\tbatch");
        Driver user(lab.workspace.folder());
        user.click("Data page");
        user.pickNextFile(lab.scratch.write("mine.tsv", table.toStdString()));
        user.chooseFrom("Add text…", "Labelled");
        Driver::waitFor([&] { return user.labels().find("not clear which column") != std::string::npos; });
        user.pick("Label", "topic");
        CHECK_MENTIONS(user.labels(), "200 sentences", "4 labels");
        CHECK_EQUAL(user.runCommands().at(0)["labels"].size(), 4);
        user.click("Train on this");
        user.settle();
        CHECK_MENTIONS(user.labels(), "for 4 labels");
        CHECK_MENTIONS(user.window.currentPage().commands().at(0), "train probe", "--task corpus:", "--base",
                       "--label-column topic");
        user.click("Train");
        user.waitForTheQueue(2);
        CHECK_MENTIONS(user.labels(), "Validation accuracy: 1");
    }

    void aTranslatorsAlignmentIsOnTheAttentionPage() {
        TaskLab lab;
        const Run run = lab.train(lab.on("translator", {{"validations", 1}}));
        Driver user(lab.workspace.folder());
        user.window.open(viewOfRun(run));
        user.click("Effect");
        user.type("Text", "q1 q2 q3");
        const std::string translation = user.runCommands().back()["results"][0]["text"];
        CHECK_EQUAL(user.find<HeatMap>("Heat map").data().rows.join(' ').toStdString(), translation + " </s>");
        user.click("Graph");
        user.settle();
        CHECK_MENTIONS(user.labels(), translation, "validation BLEU", "The left attends to the right");
    }
};

LEXISCOPE_SUITE(LayersJourneysTest)

}  // namespace lexiscope::test

#include "layers_journeys_test.moc"

#include <QApplication>

#include "tests/support/driver.h"
#include "tests/support/legibility.h"
#include "tests/support/tasks.h"
#include "views/pages/inside/pass_diagram.h"
#include "views/pages/inside/step_numbers.h"
#include "views/plots/interval_rows.h"
#include "views/theme/theme.h"

namespace lexiscope::test {

class InsideJourneysTest : public QObject {
    Q_OBJECT

    TuningLab lab_;

private Q_SLOTS:
    void cleanup() { applyTheme(false); }

    void theWholePassComesFirstAndAClickOpensANumber() {
        lab_.base("gpt");
        Driver user(lab_.workspace.folder());
        user.window.open({"inside", {"gpt"}, "tool1 tool2 tool3"});
        user.settle();
        CHECK_REFUSED(user.find<StepNumbers>(), "Nothing on screen");
        auto& diagram = user.find<PassDiagram>();
        const auto click = [&](QWidget& widget, const QRectF& box) {
            QTest::mouseClick(&widget, Qt::LeftButton, {}, box.center().toPoint());
            user.settle();
        };
        click(diagram, diagram.boxOfStage(2));
        CHECK_MENTIONS(user.labels(), "Block 2 is open");
        click(diagram, diagram.boxOfStep(19));
        CHECK_MENTIONS(user.labels(), "Block 2 · Queries · 4 × 16", "weights (16 × 16)");
        auto& matrix = user.find<HeatMap>();
        click(matrix, matrix.boxOf({2, 1}));
        const Json printed = user.runCommands().at(0);
        CHECK_NEAR(matrix.data().at({2, 1}), printed.at("values").at(1).at(2), 1e-6);
        CHECK_EQUAL(user.find<TableFigure>().table().toJson(), printed.at("working"));
        user.click("Weights");
        CHECK_EQUAL(matrix.data().rows.at(0).toStdString(), "input 1");
        user.click("Whole pass");
        CHECK_REFUSED(user.find<StepNumbers>(), "Nothing on screen");
    }

    void theKeysWalkEveryStepWhilePresenting() {
        for (const std::string model : {"bert", "lstm"}) {
            const Run run = lab_.base(model);
            Driver user(lab_.workspace.folder());
            user.window.open({"inside", {run.id}, "tool1 tool2"});
            user.settle();
            const Json steps = user.runCommands().at(0).at("steps");
            user.window.setLook(false, true);
            user.settle();
            auto& diagram = user.find<PassDiagram>();
            for (const Json& step : steps) {
                QTest::keyClick(&diagram, Qt::Key_Right);
                CHECK_EQUAL(user.window.currentPage().state().choices.at("at"), step.at("name"));
                if (step.at("layer") == 2) continue;
                QApplication::processEvents();
                QCOMPARE(Legibility(user.window, 18).faults, QStringList());
            }
            QTest::keyClick(&diagram, Qt::Key_Right);
            CHECK_MENTIONS(user.labels(), "choose any part");
            QCOMPARE(user.window.size(), QSize(1280, 720));
            user.window.setLook(false, false);
        }
    }

    void theHeadFinderMarksTheBestHeadWhateverThePassShowed() {
        Driver user(lab_.workspace.folder());
        for (const int head : {1, 2}) {
            user.window.open(
                {"inside", {"gpt"}, "", {{"tab", "heads"}, {"at", "pattern"}, {"layer", 1}, {"head", head}}});
            user.settle();
            const auto& map = user.find<HeatMap>();
            QCOMPARE(map.data().at(map.currentCell().value()), std::ranges::max(map.data().values));
        }
    }

    void unequalTextsShowBothTokenisations() {
        Driver user(lab_.workspace.folder());
        user.window.open({"inside", {"gpt"}, "tool1 tool2"});
        user.click("Patching");
        user.settle();
        CHECK_MENTIONS(user.labels(), "Type a corrupted text");
        user.type("Corrupted text", "metal1");
        user.settle();
        CHECK_MENTIONS(user.labels(), "Clean: </s> | tool1 | tool2", "Corrupted: </s> | metal1");
        user.type("Corrupted text", "metal1 tool2");
        QCOMPARE(user.find<HeatMap>().data().columnCount(), 4);
    }

    void aTeachersPairsAreScoredForEachRun() {
        Driver user(lab_.workspace.folder());
        user.window.open({"compare", {"gpt", "lstm", "bert"}, "", {{"tab", "grammar"}}});
        user.pickNextFile(lab_.scratch.write("mine.csv",
                                             "good,bad,phenomenon\ntool1 tool2 tool3,tool1 tool2 metal3,topic\ntool1 "
                                             "tool2 metal3,tool1 tool2 tool3,<b>trap\n"));
        user.click("Open a file…");
        user.settle();
        QVERIFY2(user.find<Card>("Accuracy by run").figure()->table().rows.size() == 3, user.labels().c_str());
        QTest::keyClick(&user.find<IntervalRows>(), Qt::Key_Down);
        CHECK_MENTIONS(user.labels(), "gpt · 1 pair in <b>trap");
        CHECK_EQUAL(user.find<Card>("Wrong choices").figure()->table().rows.at(0).at(0).text, "tool1 tool2 metal3");
    }
};

LEXISCOPE_SUITE(InsideJourneysTest)

}  // namespace lexiscope::test

#include "inside_journeys_test.moc"

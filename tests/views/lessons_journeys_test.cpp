#include <QApplication>
#include <QMenu>
#include <QPlainTextEdit>

#include "core/lessons/shelf.h"
#include "tests/support/driver.h"
#include "tests/support/lessons.h"
#include "views/theme/theme.h"
#include "views/widgets/table_figure.h"

namespace lexiscope::test {

class LessonsJourneysTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { applyTheme(false); }

    void aLecturerPreparesAndPresentsALesson() {
        Lab lab;
        Driver user(lab.workspace.folder());
        user.click("Lessons page");
        user.settle();
        user.pickNextFile(lab.scratch.write("small.json", toText(smallLesson())));
        user.click("Open a file…");
        user.settle();
        CHECK_MENTIONS(user.find<TableFigure>("Steps").table().toText(), "History helps.", "to be measured");
        user.click("Prepare");
        user.waitForTheQueue(2);
        CHECK_EQUAL(user.find<TableFigure>("Steps").table().rows.at(0).at(2).text, "holds");
        CHECK_EQUAL(user.runCommands().at(0)["findings"][0]["verdict"], "holds");

        user.click("Present the lesson");
        user.settle();
        QVERIFY(theme().scale > 1);
        CHECK_MENTIONS(user.labels(), "<script>notes</script>", "Claim: History helps.", "Holds", "1 of 2");
        const auto answers = [&] { return user.find<Figure>("Next token").table().toCsv(); };
        const std::string rehearsed = answers();
        auto& field = user.find<QLineEdit>();
        user.type(field.accessibleName(), "the wind");
        QVERIFY(answers() != rehearsed);

        QTest::keyClick(user.window.focusWidget(), Qt::Key_Right);
        user.settle();
        CHECK_MENTIONS(user.labels(), "The text", "2 of 2");
        QTest::keyClick(user.window.focusWidget(), Qt::Key_Left);
        user.settle();
        CHECK_EQUAL(answers(), rehearsed);
        user.click("Whole page");
        user.click("Back to the step");
        user.click("Close");
        QVERIFY(theme().scale == 1 && user.window.currentPage().name() == "lessons");

        // The page has its widgets back.
        user.click("Predict page");
        user.settle();
        QVERIFY(user.window.currentPage().isAncestorOf(&field) && field.isVisible() && answers() == rehearsed);
    }

    void aStudentMakesALessonAndHandsItIn() {
        Lab lab;
        const Run run = lab.train(lab.request());
        for (const char* word : {"tool1", "metal1"}) saveView(lab.workspace, word, {"words", {run.id}, word});
        Driver user(lab.workspace.folder());
        user.click("Lessons page");
        user.settle();
        user.onNextDialog([](QWidget& dialog) {
            dialog.findChild<QLineEdit*>()->setText("Homework");
            static_cast<QDialog&>(dialog).accept();
        });
        user.click("New lesson…");
        user.settle();
        for (const char* word : {"tool1", "metal1"}) {
            Q_EMIT user.find<QPushButton>("Add a step").menu()->aboutToShow();
            user.onNextDialog([](QWidget& dialog) {
                dialog.findChild<QPlainTextEdit*>()->setPlainText("My notes");
                static_cast<QDialog&>(dialog).accept();
            });
            user.chooseFrom("Add a step", word);
            user.settle();
        }
        user.click("Move up");
        user.settle();
        const Path bundle = lab.scratch / "homework.lexiscope";
        user.onNextDialog([&](QWidget& dialog) {
            static_cast<QDialog&>(dialog).accept();
            user.pickNextFile(bundle);
        });
        user.chooseFrom("More…", "Share with its runs");
        Driver::waitFor([&] { return exists(bundle); });
        user.settle();

        Driver marker(lab.scratch / "marker");
        marker.click("Lessons page");
        marker.settle();
        marker.pickNextFile(bundle);
        marker.click("Open a file…");
        marker.waitForTheQueue(1);
        marker.window.open({"lessons", {}, {}, {{"lesson", "Homework"}}});
        marker.settle();
        marker.click("Open");
        marker.settle();
        CHECK_MENTIONS(marker.labels(), "metal1", "My notes", "1 of 2");
        CHECK_MENTIONS(marker.find<Figure>("Answers").table().toCsv(), "metal2");
    }
};

LEXISCOPE_SUITE(LessonsJourneysTest)

}  // namespace lexiscope::test

#include "lessons_journeys_test.moc"

#include "core/lessons/shelf.h"
#include "tests/support/driver.h"
#include "tests/support/lessons.h"

namespace lexiscope::test {

/// Every lesson is trained at a tiny size and gone through in the window.
class BuiltinLessonsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    /// A tiny text lacks most words, which is the one excuse for a missing answer.
    static bool blamesAWord(const std::string& message) {
        return qString(message).contains(
            QRegularExpression("vocabulary|lacks a word|does not occur|known words|want of a vector"));
    }

private Q_SLOTS:
    void initTestCase() { qunsetenv("LEXISCOPE_STARTERS"); }

    void everyStepShowsItsCardsAndAVerdict_data() {
        QTest::addColumn<size_t>("number");
        for (const Lesson& lesson : builtinLessons()) QTest::newRow(lesson.name.c_str()) << lesson.number;
    }

    void everyStepShowsItsCardsAndAVerdict() {
        const QFETCH(size_t, number);
        Workspace workspace(scratch_ / "workspace");
        const Preparation preparation = prepared(workspace, shrunk(builtinLessons().at(number - 1)));
        QVERIFY2(preparation.isReady(), preparation.problem().c_str());
        Driver user(workspace.folder());
        user.window.teach(preparation, 0);
        for (size_t index = 0; const LessonStep& step : preparation.lesson().steps) {
            user.window.lessonView().showStep(index++);
            user.settle();
            const auto& rows = user.window.lessonView().stage().cards();
            for (size_t row = 0; row < step.cards.size(); ++row) {
                QVERIFY2(rows.at(row).size() == step.cards[row].size(), step.title.c_str());
                const Card& card = *rows[row].front();
                const std::string message = card.message().toStdString();
                QVERIFY2(card.isVisible() && (trimmed(message).empty() || blamesAWord(message)),
                         (step.title + ": " + message).c_str());
            }
            if (!step.claim) continue;
            const Finding finding(*user.session.cache(), preparation, *step.claim);
            QVERIFY2(finding.verdict != Verdict::NotMeasured || blamesAWord(finding.basis),
                     (step.title + ": " + finding.basis).c_str());
            CHECK_MENTIONS(user.labels(), step.claim->says, capitalised(verdictName(finding.verdict)));
        }
    }
};

LEXISCOPE_SUITE(BuiltinLessonsTest)

}  // namespace lexiscope::test

#include "builtin_lessons_test.moc"

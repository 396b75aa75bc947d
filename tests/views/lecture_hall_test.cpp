#include <QApplication>
#include <QClipboard>
#include <QPlainTextEdit>

#include "core/lessons/shelf.h"
#include "core/runs/exchange.h"
#include "core/store/answers.h"
#include "tests/support/driver.h"
#include "tests/support/legibility.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"
#include "tests/support/tiny_checkpoint.h"
#include "views/plots/bar_columns.h"
#include "views/plots/equation_figure.h"
#include "views/theme/theme.h"
#include "views/widgets/glossary.h"
#include "views/widgets/run_list.h"
#include "views/window/command_palette.h"

namespace lexiscope::test {

class LectureHallTest : public QObject {
    Q_OBJECT

    static std::string equationOn(Driver& user) { return user.find<EquationFigure>().equation().text().toStdString(); }

    static void findInPalette(Driver& user, const QString& name) {
        user.click("Find a page, card, run, lesson or term (Ctrl+K)");
        user.type("Find", name);
    }

private Q_SLOTS:
    void cleanup() { applyTheme(false); }

    void pastedLinesAreCountedEditedAndTrainedOnBesideALongRun() {
        Lab lab;
        RunPlan plan = planRun(lab.workspace.folder(), lab.request({{"epochs", 100000}}));
        const std::string slow = addRun(lab.workspace, plan).id;
        Driver user(lab.workspace.folder());
        user.click("Data page");
        QApplication::clipboard()->setText("I am Sam\nSam I am\nI am Sam\nI do not like green eggs and Sam");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_V, Qt::ControlModifier);
        user.settle();
        CHECK_MENTIONS(equationOn(user), "2 / 3 = 0.667");
        user.pick("Smoothing", "Add-one");
        CHECK_MENTIONS(equationOn(user), "(2 + 1) / (3 + 11) = 0.214");
        user.find<QPlainTextEdit>("Lines").appendPlainText("am Sam");
        user.settle();
        CHECK_MENTIONS(equationOn(user), "(3 + 1) / (4 + 11)");

        user.type("Name of the text", "Sam");
        user.click("Train on this");
        user.settle();
        user.click("Train");
        Driver::waitFor([&] { return user.session.runs().front().status == Status::Finished; });
        QCOMPARE(user.session.run(slow)->status, Status::Running);
        user.window.open({"predict", {user.session.runs().front().id}, "am"});
        user.settle();
        CHECK_NEAR(user.find<BarColumns>().columns().at(0).bars.at(0).value, 4.0 / 15, 1e-6);
        user.click("Train page");
        user.pick("Corpus", "Sentences");
        QVERIFY(user.window.currentPage().commands().at(0).find("--min-count") == std::string::npos);
        user.click("Pause the queue");
        Driver::waitFor([&] { return user.session.queue().active.empty(); });
    }

    void oneOfThreeHundredRunsIsFoundAndChosenInThreeActions() {
        Lab lab;
        lab.corpus = "builtin:weather";
        RunPlan plan = planRun(lab.workspace.folder(), lab.request({}, "ngram"));
        std::string wanted;
        lab.workspace.database().transaction([&] {
            for (int i = 0; i < 300; ++i) {
                const std::string id = addRun(lab.workspace, plan, Status::Stopped).id;
                renameRun(lab.workspace, id, fmt::format("week {} try {}", i / 30, i % 30));
                if (i == 31) wanted = id;
            }
        });
        Driver user(lab.workspace.folder());
        user.click("Train page");
        user.type("Search the runs", "week 1 try 1");  // a click, the name and Enter
        CHECK_EQUAL(user.window.currentPage().shownRuns().at(0).id, wanted);
        const auto& list = user.find<RunList>();
        const QListWidgetItem* row = list.findItems("week 1 try 1", Qt::MatchStartsWith).back();
        QVERIFY(list.viewport()->rect().contains(list.visualItemRect(row)));
    }

    void anEnlargedCardStaysLiveAndRunsAreChosenWhilePresenting() {
        Lab lab;
        const Run one = lab.train(lab.request());
        const Run other = lab.train(lab.request({}, "cbow"));
        Driver user(lab.workspace.folder());
        user.window.open({"words", {one.id}, "fruit1"});
        user.settle();
        auto& answers = user.find<BarColumns>();
        const int onThePage = answers.width();
        QTest::mouseDClick(&user.find<Card>("Answers"), Qt::LeftButton, {}, {5, 5});
        user.settle();
        QVERIFY(answers.width() > 1200);
        user.type("Query", "metal1");
        CHECK_MENTIONS(answers.columns().at(0).bars.at(0).word, "metal");
        user.click("Back to the page");
        user.settle();
        QCOMPARE(answers.width(), onThePage);

        user.window.setLook(false, true);
        user.click("Runs");
        user.type("Search the runs", qString(other.name));
        QVERIFY(theme().presenting() && answers.columns().size() == 2);
        QCOMPARE(Legibility(user.window, 18).faults, QStringList());
        user.window.setLook(false, false);
        user.settle();
        QCOMPARE(Legibility(user.window).faults, QStringList());
        QVERIFY(user.find<QPushButton>("Export Answers").font().pixelSize() < 16);
    }

    void thePaletteFindsPagesCardsRunsLessonsAndTerms() {
        Lab lab;
        const Run run = lab.train(lab.request({}, "cbow"));
        Driver user(lab.workspace.folder());
        for (const auto& [name, page] : {std::pair{"predict", "predict"},
                                         {"cbow", "words"},
                                         {"The company a word", "lessons"},
                                         {"Zipf", "data"}}) {
            findInPalette(user, name);
            CHECK_EQUAL(user.window.currentPage().name(), page);
        }
        QVERIFY(user.find<Card>().kind().contains("Zipf"));
        user.click("Back to the page");
        findInPalette(user, "perplexity");
        CHECK_MENTIONS(user.labels(), "a lower value means better predictions");
    }

    void termsOnACardAreExplainedButNotTheUsersOwnWords() {
        Strings names;
        for (const GlossaryTerm* term : termsIn("Kneser-Ney trigrams near “dropout”, by cosine"))
            names.push_back(term->name.toStdString());
        CHECK_EQUAL(names, Strings{"Kneser-Ney", "N-gram, unigram, bigram, trigram", "Cosine"});
        for (const GlossaryTerm& term : glossary())
            QVERIFY2(term.inShort().endsWith('.') && !term.inShort().contains("--"), qPrintable(term.name));
    }

    void everyLessonsEquationIsTypeset() {
        for (const Lesson& lesson : builtinLessons()) {
            for (const LessonStep& step : lesson.steps) {
                // Some steps have a few words in the place of an equation.
                if (!qString(step.equation).contains(QRegularExpression("[/Σ∏₀-₉^·×√−]|log"))) continue;
                QVERIFY2(TypesetEquation(TypesetEquation::withText(step.equation)).size(20).width() > 20,
                         step.equation.c_str());
            }
        }
    }

    void aMaskedCellIsNoWeightAndTwoMapsShareTheirToken() {
        Lab lab;
        const Run bert = importRun(lab.workspace, TinyCheckpoint("bert").write(lab.scratch / "bert"));
        const Run gpt = importRun(lab.workspace, TinyCheckpoint("gpt2").write(lab.scratch / "gpt"));
        Driver user(lab.workspace.folder());
        user.window.open({"attention", {bert.id, gpt.id}, "go go too"});
        user.settle();
        std::vector<HeatMap*> maps;
        for (QWidget* child : user.window.findChildren<QWidget*>()) {
            if (auto* map = dynamic_cast<HeatMap*>(child); map != nullptr && map->isVisible()) maps.push_back(map);
        }
        QCOMPARE(maps.size(), 2U);
        QVERIFY(maps[0]->data().at({1, 0}) > 0 && std::isnan(maps[1]->data().at({1, 0})));
        for (const int row : {3, 1}) {
            Q_EMIT maps[0]->picked(row, 1);
            user.settle();
            // The other tokeniser has a token for each letter, so the two must agree in the letters before the token.
            const auto lettersBefore = [](const HeatMap* map) {
                return map->data()
                    .rows.first(map->currentCell().value().y())
                    .join("")
                    .count(QRegularExpression("[got]"));
            };
            QCOMPARE(lettersBefore(maps[1]), 2 * (row - 1));
        }
    }

    void writtenAnswersTravelInABundleAndAreImportedOnce() {
        Lab lab;
        lab.train(lab.request({}, "ngram"));
        const std::string text = "=1+1 <b>Größer</b>\nA second line.";
        const Path file = lab.scratch / "homework.lexiscope";
        askProgram(lab.workspace.folder(), {"bundle", "--all", "--author", "A student", "--answers",
                                            lab.scratch.write("answers.txt", text).string(), "--out", file.string()});
        for (int time = 0; time < 2; ++time) askProgram(lab.scratch / "marking", {"import", file.string()});
        CHECK_EQUAL(askProgram(lab.scratch / "marking", {"answers"}),
                    Json::array({{{"author", "A student"}, {"answers", text}}}));
        Driver teacher(lab.scratch / "marking");
        teacher.window.open({"compare", {}, {}, {{"tab", "marks"}}});
        teacher.settle();
        CHECK_MENTIONS(teacher.find<QPlainTextEdit>().toPlainText().toStdString(), text);
    }
};

LEXISCOPE_SUITE(LectureHallTest)

}  // namespace lexiscope::test

#include "lecture_hall_test.moc"

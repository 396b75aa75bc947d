#include "core/lessons/findings.h"
#include "core/lessons/shelf.h"
#include "core/store/starters.h"
#include "tests/support/driver.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

namespace lexiscope::test {

/// Tests the starter models as they are shipped, in an empty workspace.
class ShippedStartersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qunsetenv("LEXISCOPE_STARTERS"); }

    void theyAreWholeAndFitTheirBudget() {
        uint64_t bytes = 0;
        for (const Starter& starter : listStarters()) {
            bytes += starter.bytes();
            for (const Path& file : starter.files()) CHECK_EQUAL(refusalOf([&] { verifyStoredFile(file); }), "");
            CHECK_MENTIONS(starter.run().note, "Wikipedia", "CC BY-SA");
        }
        QVERIFY(listStarters().size() == starterNames.size() && bytes <= 50'000'000);
    }

    void theVectorsAnswerTheTextbooksAnalogies() {
        const Scratch scratch;
        for (const auto& [query, expected] : {std::pair{"king - man + woman", "queen"},
                                              {"paris - france + japan", "tokyo"},
                                              {"walking - walk + swim", "swimming"},
                                              {"bigger - big + cold", "colder"}})
            CHECK_EQUAL(
                askProgram(scratch / "empty", {"analogy", "starter:vectors", query}).at("results").at(0).at("word"),
                expected);
        CHECK_EQUAL(askProgram(scratch / "empty", {"runs"}), Json::array());
    }

    void gptAndBertReadTheSameTokens() {
        const Scratch scratch;
        const auto tokensOf = [&](const char* starter) {
            Strings tokens;
            const Json scored =
                askProgram(scratch / "empty", {"score", starter, "Zoë rewatched Casablanca.", "--prefix"});
            for (const Json& each : scored.at("tokens")) tokens.push_back(each.at("token"));
            return tokens;
        };
        QVERIFY(tokensOf("starter:gpt").size() > 4);
        CHECK_EQUAL(tokensOf("starter:bert"), tokensOf("starter:gpt"));
    }

    void elmoHasFiveTasksOfThreeSeeds() {
        const Scratch scratch;
        const Json report = askProgram(scratch / "empty", {"layers", "starter:elmo"});
        QCOMPARE(report.at("tasks").size(), 5U);
        for (const Json& task : report.at("tasks"))
            QVERIFY(task.at("runs").size() == 3 && task.at("score").at("least") > task.at("controls").at("untrained"));
        // Word sense has the higher weights, but the same best layer as part of speech.
        CHECK_MENTIONS(report.at("finding").get<std::string>(), "The tasks differ", "that does not show here");
        Strings labels;
        const Json labelled =
            askProgram(scratch / "empty", {"label", "starter:elmo/part-of-speech-ewt-seed-1", "They watch the watch"});
        for (const Json& each : labelled.at("results")) labels.push_back(each.at("label"));
        CHECK_EQUAL(labels, Strings{"PRON", "VERB", "DET", "NOUN"});
    }

    void aLessonMeasuresEverySeedOfAStartersProbe() {
        const Scratch scratch;
        Workspace workspace(scratch / "empty");
        ModelCache cache(workspace.folder());
        const Preparation preparation(workspace, builtinLessons().at(8));
        const Finding finding(cache, preparation, preparation.lesson().steps.at(3).claim.value_or(Claim()));
        CHECK_EQUAL(finding.seeds, Json{3, 3});
        QVERIFY(finding.figures.at(0).range() > 0);
    }

    void everyPageOpensOnAnAnswer() {
        const Scratch scratch;
        Driver user(scratch / "empty");
        for (const char* page : {"Train", "Words", "Predict", "Attention", "Layers", "Compare"}) {
            user.click(QString(page) + " page");
            user.settle();
            const std::vector<Run> shown = user.window.currentPage().shownRuns();
            QVERIFY2(!shown.empty() && shown.front().isStarter(), page);
            for (const QWidget* widget : user.window.currentPage().findChildren<QWidget*>()) {
                const auto* card = dynamic_cast<const Card*>(widget);
                if (card != nullptr && card->isVisible()) CHECK_EQUAL(card->message().toStdString(), "");
            }
        }
    }

    void oneClickTrainsARunBesideTheStarter() {
        const Scratch scratch;
        Driver user(scratch / "empty");
        const size_t starters = user.session.runs().size();
        user.click("Predict page");
        user.click("Train your own");
        user.waitForTheQueue(starters + 4);
        const ViewState view = user.window.currentPage().view();
        QVERIFY(view.runs.size() == 5 && view.runs.front() == "starter:gpt" && !view.text.empty());
        CHECK_REFUSED(user.click("Train your own"), "Nothing on screen");
    }
};

LEXISCOPE_SUITE(ShippedStartersTest)

}  // namespace lexiscope::test

#include "shipped_starters_test.moc"

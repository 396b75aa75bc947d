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
        QVERIFY(bytes > 0 && bytes <= 50'000'000);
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

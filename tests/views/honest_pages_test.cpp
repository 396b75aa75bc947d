// Pages must not mislead on a blackboard-sized text, or where there is nothing to find.
#include <QComboBox>
#include <QDialog>
#include <QSlider>

#include "core/runs/exchange.h"
#include "core/runs/sources.h"
#include "tests/support/driver.h"
#include "tests/support/tasks.h"
#include "tests/support/tiny_checkpoint.h"
#include "views/pages/compare/comparison_curves.h"
#include "views/plots/bar_columns.h"
#include "views/plots/heat_map.h"
#include "views/plots/use_panels.h"
#include "views/theme/theme.h"
#include "views/widgets/table_figure.h"

namespace lexiscope::test {
namespace {

constexpr const char* blackboardText = "I am Sam\nSam I am\nI am Sam\nI do not like green eggs and Sam\n";

std::map<std::string, int> coloursOnShow(const Driver& user) {
    std::map<std::string, int> colours;
    for (const Run& run : user.window.currentPage().shownRuns()) colours[run.id] = run.colour;
    return colours;
}

}  // namespace

class HonestPagesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCausalModelPredictsAGapFromWhatIsBeforeIt() {
        Lab lab;
        const Run run = importRun(lab.workspace, TinyCheckpoint("gpt2").write(lab.scratch / "model"));
        Driver user(lab.workspace.folder());
        const auto firstBar = [&](const std::string& text) {
            user.window.open({"predict", {run.id}, text});
            user.settle();
            return user.find<BarColumns>().columns().at(0).bars.at(0).value;
        };
        const double afterPrefix = firstBar("go go");
        QCOMPARE(firstBar("go go [MASK] go #"), afterPrefix);
        CHECK_MENTIONS(user.find<BarColumns>().columns().at(0).subtitle.toStdString(), "earlier words");
        CHECK_NEAR(user.runCommands().at(0)["results"][0]["probability"], afterPrefix, 1e-9);
    }

    void onlyAddAlphaFollowsTheSlider() {
        Lab lab;
        Strings ids;
        for (const char* smoothing : {"add-one", "add-alpha"})
            ids.push_back(lab.trainOn(blackboardText, "ngram", {{"order", 2}, {"smoothing", smoothing}}).id);
        Driver user(lab.workspace.folder());
        user.window.open({"predict", ids, "I am"});
        user.settle();
        const std::vector<BarColumn> before = user.find<BarColumns>().columns();
        user.find<QSlider>("Alpha").setValue(10);
        user.settle();
        const std::vector<BarColumn> after = user.find<BarColumns>().columns();
        QCOMPARE(after[0].bars[0].value, before[0].bars[0].value);
        CHECK_NEAR(after[1].bars[0].value, (2 + 10.0) / (3 + 10 * 11), 1e-9);

        // The copied command rescores with that α too.
        user.window.open({"predict", {ids[1]}, "I am Sam (0)", {{"tab", "rescore"}, {"alpha", 10}}});
        user.settle();
        CHECK_EQUAL(user.runCommands().at(0)["results"], user.find<TableFigure>().table().toJson());
    }

    void runsKeepColoursOfTheirOwn() {
        Lab lab;
        Strings ids;
        for (int run = 1; run <= 10; ++run)
            ids.push_back(lab.trainOn(blackboardText, "ngram", {{"smoothing", "add-alpha"}, {"alpha", run}}).id);
        // As in a workspace that has more runs than there are colours.
        lab.workspace.database().query("UPDATE runs SET colour = colour % 7");
        Driver user(lab.workspace.folder());
        user.window.open({"compare", ids});
        const std::map<std::string, int> all = coloursOnShow(user);
        for (const auto& [id, colour] : all)
            QCOMPARE(std::ranges::count(all, colour, [](const auto& each) { return each.second; }), 1);
        for (const size_t gone : {0, 1, 5}) {
            user.window.currentPage().pickRun(ids[gone]);
            user.settle();
            for (const auto& [id, colour] : coloursOnShow(user))
                QVERIFY(colour == all.at(id) && colour == user.session.run(id)->colour);
        }
    }

    void noTwoColoursOfThePaletteLookAlike() {
        for (const bool dark : {false, true}) {
            const Theme look{.dark = dark};
            for (int first = 0; first < paletteSize; ++first) {
                for (int second = 0; second < first; ++second) {
                    const QColor a = look.runColour(first);
                    const QColor b = look.runColour(second);
                    QVERIFY2(std::hypot(a.red() - b.red(), a.green() - b.green(), a.blue() - b.blue()) > 60,
                             qPrintable(a.name() + b.name()));
                }
            }
        }
    }

    void theChartAndTheTableGiveAGroupOneFigure() {
        Lab lab;
        std::vector<Run> seeds;
        for (const int seed : {1, 2})
            seeds.push_back(lab.train(lab.request({{"seed", seed}, {"epochs", 1}, {"validations", 4}}, "rnn")));
        // The second seed's curve ends early, as if it had been stopped.
        lab.workspace.database().query("DELETE FROM metrics WHERE run = ? AND epoch > 0.3", {seeds[1].id});
        ModelCache cache(lab.workspace.folder());
        const Comparison comparison(cache, seeds, "");
        const std::string label = comparisonCurves(comparison, {"epochs"}).at(0).series.back().label.toStdString();
        const std::string best = comparison.table().toJson()[0]["best"];
        QVERIFY2(label.ends_with("  " + best.substr(0, best.find(' '))), (label + " and " + best).c_str());
    }

    void withoutHeldOutTextCompareShowsTheTrainingPerplexityAsSuch() {
        Lab lab;
        Strings ids;
        for (const char* smoothing : {"mle", "add-one"})
            ids.push_back(lab.trainOn(blackboardText, "ngram", {{"order", 1}, {"smoothing", smoothing}}).id);
        Driver user(lab.workspace.folder());
        user.window.open({"compare", ids});
        user.settle();
        CHECK_MENTIONS(user.labels(), "Training perplexity", "There is no held-out text",
                       "no held-out text on which to differ");
        // By hand: of 21 tokens, three types occur 4 times, one 3 times and six once.
        const double bits = 12 * std::log2(21 / 4.0) + 3 * std::log2(21 / 3.0) + 6 * std::log2(21);
        CHECK_NEAR(user.find<TableFigure>("Results").table().toJson()[0]["best"], std::exp2(bits / 21), 1e-4);
    }

    void thePanelsOfLayersShareOneScale() {
        UsePanels panels;
        panels.setUses({.panels = {{"narrow", "", {{0, 0}, {0.01, 0}}}, {"wide", "", {{0, 0}, {1, 0}}}},
                        .items = {{"a", 0}, {"b", 0}},
                        .groups = {"sense"}});
        panels.resize(600, 200);
        const QImage picture = panels.grab().toImage();
        const auto inkSpan = [&](int left) {
            std::set<int> columns;
            for (int x = left; x < left + 290; ++x) {
                for (int y = 30; y < 160; ++y) {
                    if (picture.pixelColor(x, y) == theme().runColour(0)) columns.insert(x);
                }
            }
            return columns.empty() ? 0 : *columns.rbegin() - *columns.begin();
        };
        QVERIFY(inkSpan(0) > 0 && inkSpan(0) < 20 && inkSpan(305) > 200);
    }

    void aClickWhileTheNextAnswerIsOnItsWayMeansWhatIsOnShow() {
        TuningLab lab;
        const Run run = lab.train(lab.on("bert", labelledTopics(200), {{"steps", 4}}));
        Driver user(lab.workspace.folder());
        user.window.open({"tasks", {run.id}});
        user.settle();
        auto& matrix = user.find<HeatMap>("Confusion matrix");
        const std::string first = matrix.data().rows.at(0).toStdString();
        user.window.open({"tasks", {run.id}, {}, {{"task", "builtin:category-test"}}});
        Q_EMIT matrix.picked(0, 0);
        CHECK_EQUAL(user.window.currentPage().state().choices.at("cell"), Strings{first, first});
        user.settle();
    }

    void aTableAddedAsTextAsksWhichColumnToRead() {
        Lab lab;
        Driver user(lab.workspace.folder());
        user.click("Data page");
        user.pickNextFile(
            lab.scratch.write("two.csv", "n,early,late\n1,the sun rose,the sun set\n2,birds woke up,owls woke up\n"));
        user.chooseFrom("Add text…", "Files");
        user.onNextDialog([](QWidget& dialog) {
            dialog.findChild<QComboBox*>()->setCurrentText("late");
            static_cast<QDialog&>(dialog).accept();
        });
        Driver::waitFor([&] { return !user.session.corpora().empty(); });
        user.settle();
        CHECK_MENTIONS(user.labels(), "Read only the column “late”");
        CHECK_EQUAL(user.runCommands().at(0)["tokens"], 6);
    }

    void aTaskAddedInTheWindowKeepsItsLayout() {
        Lab lab;
        Driver user(lab.workspace.folder());
        user.click("Data page");
        user.pickNextFile(
            lab.scratch.write("rows.csv", "Sentence #,Word,Tag\nS 1,Ada,B-PER\n,left,O\nS 2,Oslo,B-LOC\n,slept,O\n"));
        user.chooseFrom("Add text…", "Labelled examples");
        Driver::waitFor([&] { return !user.session.corpora().empty(); });
        user.settle();
        const Json task = user.runCommands().at(0);
        QVERIFY(task["kind"] == "words" && task["examples"] == 2);
    }
};

LEXISCOPE_SUITE(HonestPagesTest)

}  // namespace lexiscope::test

#include "honest_pages_test.moc"

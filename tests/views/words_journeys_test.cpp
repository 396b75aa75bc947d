#include <QSlider>

#include "tests/support/driver.h"
#include "tests/support/samples.h"
#include "views/plots/bar_columns.h"
#include "views/plots/heat_map.h"
#include "views/plots/scatter_plot.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/text_figures.h"
#include "views/widgets/token_strip.h"
#include "views/widgets/worked_figure.h"

namespace lexiscope::test {
namespace {

void openWords(Driver& user, const Strings& runs, const std::string& tab) {
    user.window.open({"words", runs, "", {{"tab", tab}}});
    user.settle();
}

}  // namespace

class WordsJourneysTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void fromCountsToPpmiOnFiveSentences() {
        Lab lab;
        const Run ppmi = lab.trainOn(fiveSentences, "ppmi", {{"window", 2}});
        const Run tfidf = lab.trainOn(fiveSentences, "tfidf", {{"documents", "line"}});
        const Run oneHot = lab.trainOn(fiveSentences, "one-hot");
        Driver user(lab.workspace.folder());
        openWords(user, {ppmi.id}, "inside");
        auto& counts = user.find<HeatMap>("Counts");
        const QPoint cell(static_cast<int>(counts.data().columns.indexOf("milk")),
                          static_cast<int>(counts.data().rows.indexOf("cat")));
        Q_EMIT counts.picked(cell.y(), cell.x());
        user.settle();
        QCOMPARE(counts.data().at(cell), 1);
        CHECK_MENTIONS(user.find<ConcordanceFigure>().table().toText(), "drinks milk");
        CHECK_NEAR(std::stod(user.find<WorkedFigure>().table().rows.back().back().text),
                   user.find<HeatMap>("PPMI").data().at(cell), 1e-3);
        QTest::keyClick(&user.find<QSlider>("Window"), Qt::Key_Left);
        user.settle();
        QCOMPARE(counts.data().at(cell), 0);
        CHECK_MENTIONS(user.labels(), "the run has ±2", "never co-occur");
        CHECK_EQUAL(user.runCommands().at(0)["counts"][cell.y()][cell.x()], 0.0);

        openWords(user, {tfidf.id}, "inside");
        user.type("Words to look inside", "queen land");
        CHECK_MENTIONS(user.find<TableFigure>("Documents").table().rows.at(0).at(2).text, "queen");
        CHECK_EQUAL(user.runCommands().at(1)["results"][0]["document"], 5);
        user.type("Words to look inside", "zebra");
        CHECK_REFUSED(user.find<HeatMap>(), "Nothing on screen");
        openWords(user, {oneHot.id}, "inside");
        CHECK_MENTIONS(user.labels(), "no view of its inside");
    }

    void eachLearnedModelShowsItsWorkings() {
        Lab lab;
        Strings ids;
        for (const char* model : {"skipgram", "glove", "fasttext", "multi-sense"})
            ids.push_back(lab.train(lab.request({}, model)).id);
        Driver user(lab.workspace.folder());
        openWords(user, {ids[0]}, "inside");
        user.type("Words to look inside", "tool1 tool2 zebra tool3");
        Q_EMIT user.find<TokenStrip>().picked(0, 0);
        user.settle();
        user.click("Next context word");
        user.settle();
        CHECK_MENTIONS(user.labels(), "Prediction 2 of 2", "the centre word “tool1” predicts the context word “tool3”",
                       "zebra");
        CHECK_NEAR(user.runCommands().at(0)["inputs"][0]["after"][0].get<double>(),
                   user.find<HeatMap>("5 · After").data().at({}), 1e-7);

        openWords(user, {ids[1]}, "inside");
        user.type("Words to look inside", "tool1 metal1");
        CHECK_EQUAL(user.runCommands().at(0)["ratios"][0]["word"],
                    user.find<TableFigure>().table().rows.at(0).at(0).text);
        QCOMPARE(user.find<ScatterPlot>().table().rows.size(), 20U);

        openWords(user, {ids[2]}, "inside");
        user.type("Words to look inside", "metallic");
        CHECK_MENTIONS(user.labels(), "which it never saw");
        QCOMPARE(user.runCommands().at(0)["pieces"].size(), user.find<TableFigure>().table().rows.size());

        openWords(user, {ids[3]}, "inside");
        user.type("Words to look inside", "river2");
        CHECK_EQUAL(user.runCommands().at(0)["senses"][0]["results"][0]["word"],
                    user.find<BarColumns>().columns().at(0).bars.at(0).word);
    }

    void aLassoOnTheMapMakesAWordList() {
        Lab lab;
        const Run run = lab.train(lab.request());
        Driver user(lab.workspace.folder());
        openWords(user, {run.id}, "explore");
        user.click("t-SNE");
        user.settle();
        auto& map = user.find<ScatterPlot>();
        const Table places = map.table();
        CHECK_NEAR(user.runCommands(" map ").at(0)["points"][3]["x"].get<double>(),
                   std::stod(places.rows.at(3).at(1).text), 1e-4);
        QPolygonF fruit;
        for (size_t point = 0; point < places.rows.size(); ++point) {
            if (places.rows[point][0].text.starts_with("fruit")) fruit << map.pixelOf(point);
        }
        const QRect box = fruit.boundingRect().toRect().adjusted(-3, -3, 3, 3);
        auto* canvas = map.findChild<QWidget*>();
        QTest::mousePress(canvas, Qt::LeftButton, Qt::ShiftModifier, box.topLeft());
        for (const QPoint corner : {box.topRight(), box.bottomRight()}) QTest::mouseMove(canvas, corner);
        QTest::mouseRelease(canvas, Qt::LeftButton, Qt::ShiftModifier, box.bottomLeft());
        user.settle();
        QCOMPARE(user.find<HeatMap>().data().rows.filter("fruit").size(), 10);
        QCOMPARE(user.find<HeatMap>().data().rows.size(), 10);

        user.type("Words of the list", "tool1, tool2, river1, tool3, zebra");
        CHECK_MENTIONS(user.labels(), "odd one out is “river1”", "zebra");
        user.click("Axes");
        user.type("Horizontal axis", "tool1");
        CHECK_EQUAL(user.find<ScatterPlot>().table().rows.at(0).at(1).text, "1.0000");
        const std::vector<Json> answers = user.runCommands();
        CHECK_EQUAL(answers.at(0)["odd_one_out"], "river1");
        CHECK_NEAR(answers.at(1)["points"][0]["x"].get<double>(), 1, 1e-4);
    }

    void twoCorporaAreComparedBesideASecondSeed() {
        Lab lab;
        const Run first = lab.train(lab.request());
        lab.corpus = lab.scratch.write(
            "moved.txt", qString(topicText(4000)).replace("fruit3", "pear").replace("tool7", "fruit3").toStdString());
        const Run second = lab.train(lab.request());
        Driver user(lab.workspace.folder());
        openWords(user, {first.id}, "differences");
        CHECK_MENTIONS(user.labels(), "Choose a second run");
        user.window.open({"words", {first.id, second.id}, "", {{"tab", "differences"}, {"neighbors", 8}}});
        user.settle();
        CHECK_MENTIONS(user.labels(), "Near “fruit3”", "chance alone gives");
        user.click("Train a second seed");
        Driver::waitFor([&] { return user.labels().find("between seeds") != std::string::npos; });
        user.type("Word to compare", "Metal1");
        CHECK_MENTIONS(user.labels(), "Near “metal1”");
        Json answer = user.runCommands().at(0);
        QVERIFY(answer["results"][0]["word"] == "fruit3" && answer["twin"].is_string() &&
                answer["word"]["lines_b"].size() == 5);

        user.click("Scores");
        user.pickNextFile(lab.scratch.write(
            "pairs.tsv", "tool1\ttool2\t9\ntool1\tmetal1\t1\nriver1\triver2\t8\nfruit1\triver1\t2\npear\ttool1\t1\n"));
        user.click("Open a file…");
        user.settle();
        CHECK_MENTIONS(user.labels(), "Spearman on 4 of 5 items");
        CHECK_EQUAL(user.runCommands("cli scores").back()["sets"][1]["common"], 4);
    }
};

LEXISCOPE_SUITE(WordsJourneysTest)

}  // namespace lexiscope::test

#include "words_journeys_test.moc"

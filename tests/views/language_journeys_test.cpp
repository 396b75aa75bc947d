#include <QSlider>

#include "tests/support/driver.h"
#include "tests/support/samples.h"
#include "views/plots/bar_columns.h"
#include "views/plots/curve_panels.h"
#include "views/plots/equation_figure.h"
#include "views/plots/heat_map.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope::test {

class LanguageJourneysTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void oneButtonLeadsToAComparisonAndToPredictions() {
        const Scratch scratch;
        Driver user(scratch / "workspace");
        user.click("Compare page");
        user.click("Count n-grams");
        Driver::waitFor([&] { return std::ranges::count(user.session.runs(), Status::Finished, &Run::status) == 4; });
        user.settle();
        Json results = user.find<TableFigure>("Results").table().toJson();
        QVERIFY(results.size() == 4 && results[0]["best"] < results[2]["best"] && results[3]["order"] == "1");
        QCOMPARE(user.find<CurvePanels>().count(), 1U);
        QVERIFY(user.find<TokenStrip>().table().rows.size() > 4);
        CHECK_MENTIONS(user.exportCard("Validation perplexity", scratch / "figure.svg"), "train text Sentences",
                       "seed 1");

        user.click("Predict page");
        user.type("Text", "the united");
        CHECK_EQUAL(user.find<BarColumns>().columns().at(0).bars.at(0).word, "states");
        QTest::keyClick(&user.find<TokenStrip>(), Qt::Key_Right);
        user.settle();
        CHECK_MENTIONS(user.labels(), "P(the | ", "Kneser-Ney");
        user.click("Generate");
        user.settle();
        QCOMPARE(user.find<TokenStrip>().table().rows.size(), 60U);
        user.click("Rescore");
        user.type("Text", "a peace of land | a piece of land (-0.5)");
        CHECK_EQUAL(user.find<TableFigure>("Ranking").table().rows.at(0).at(0).text, "a piece of land");
    }

    void differentVocabulariesGetSeparateAxesAndAReason() {
        Lab lab;
        const Run all = lab.train(lab.request({}, "ngram"));
        const Run few = lab.train(lab.request({{"max-vocab", 10}}, "ngram"));
        Driver user(lab.workspace.folder());
        user.window.open({"compare", {all.id, few.id}});
        user.settle();
        QCOMPARE(user.find<CurvePanels>().count(), 2U);
        CHECK_MENTIONS(user.labels(), "different vocabularies", "cannot share an axis");
        user.window.open({"predict", {all.id, few.id}, "tool1 tool2"});
        user.settle();
        CHECK_MENTIONS(user.labels(), "different vocabularies", "cannot be compared");
    }

    void runsThatAreShownTogetherHaveDifferentColours() {
        Lab lab;
        const Run first = lab.train(lab.request({{"order", 1}}, "ngram"));
        const Run second = lab.train(lab.request({{"order", 2}}, "ngram"));
        lab.workspace.database().query("UPDATE runs SET colour = 3");
        Driver user(lab.workspace.folder());
        user.window.open({"predict", {first.id, second.id}, "tool1"});
        user.settle();
        const std::vector<Run> shown = user.find<Page>().shownRuns();
        QVERIFY(shown.at(0).colour == 3 && shown.at(1).colour != 3);
    }

    void aNetworkIsTrainedFromTheFormAndLookedInto() {
        Lab lab;
        lab.train(lab.request({{"tokenizer", "bpe"}}, "ngram"));
        Driver user(lab.workspace.folder());
        user.window.open({"predict", {}, "tool1 tool2 tool3", {{"tab", "gates"}}});
        user.settle();
        CHECK_MENTIONS(user.labels(), "There is no LSTM yet");
        user.window.open(
            {"train", {}, "", {{"model", "lstm"}, {"corpus", lab.corpus}, {"settings", {{"dim", 8}, {"hidden", 12}}}}});
        user.type("Epochs", "1");
        user.click("Train");
        Driver::waitFor([&] { return std::ranges::count(user.session.runs(), Status::Finished, &Run::status) == 2; });

        user.click("Predict page");
        user.settle();
        auto& gates = user.find<HeatMap>();
        QVERIFY(gates.data().rows.size() == 3 && gates.data().columnCount() == 12);
        QTest::keyClick(&gates, Qt::Key_Right);
        user.settle();
        CHECK_MENTIONS(user.labels(), "Forget gate in lstm", "Unit " + gates.data().columns[1].toStdString());
        CHECK_NEAR(user.find<TableFigure>().table().toJson()[2]["forget"].get<double>(), gates.data().at({1, 2}),
                   0.005);
        user.click("Next token");
        user.settle();
        QVERIFY(user.labels().find("rithmetic") == std::string::npos &&
                user.labels().find("capability") == std::string::npos);

        user.click("Subwords");
        user.settle();
        CHECK_MENTIONS(user.labels(), "How “▁tool” is built");
        CHECK_EQUAL(user.find<TokenStrip>("How “▁tool” is built").table().rows.back().back().text, "▁tool");
    }

    void draggingAlphaMovesMassToUnseenWords() {
        Lab lab;
        lab.corpus = "builtin:weather";
        RunRequest request = lab.request({{"smoothing", "add-alpha"}, {"alpha", 1}}, "ngram");
        request.preset = "textbook";
        const Run run = lab.train(request);
        Driver user(lab.workspace.folder());
        user.window.open({"predict", {run.id}, "heavy"});
        user.settle();
        // "heavy" is followed once each by 3 of the 16 symbols.
        CHECK_MENTIONS(user.labels(), "16 symbols, counting </s>");
        CHECK_MENTIONS(user.find<EquationFigure>().equation().text().toStdString(), "(1 + 1) / (3 + 16)");
        CHECK_MENTIONS(user.find<BarColumns>().columns().at(0).footer.toStdString(), "68.4%");
        user.find<QSlider>("Alpha").setValue(-10);
        user.settle();
        CHECK_MENTIONS(user.find<BarColumns>().columns().at(0).footer.toStdString(), "28.3%");
    }
};

LEXISCOPE_SUITE(LanguageJourneysTest)

}  // namespace lexiscope::test

#include "language_journeys_test.moc"

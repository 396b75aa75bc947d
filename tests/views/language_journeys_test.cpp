#include <QSlider>

#include "tests/support/driver.h"
#include "tests/support/samples.h"
#include "views/plots/bar_columns.h"
#include "views/plots/curve_panels.h"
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
        QVERIFY(results.size() == 4 && results[3]["best"] < results[1]["best"] &&
                results[1]["best"] < results[0]["best"]);
        QCOMPARE(user.find<CurvePanels>().count(), 1U);
        QVERIFY(user.find<TokenStrip>().table().rows.size() > 4);
        user.pickNextFile(scratch / "figure.svg");
        user.chooseFrom("Export Validation perplexity", "SVG");
        CHECK_MENTIONS(contentsOf(scratch / "figure.svg"), "train text Sentences", "seed 1");

        user.click("Predict page");
        user.type("Text", "the united");
        CHECK_EQUAL(user.find<BarColumns>().columns().at(0).bars.at(0).word, "states");
        QTest::keyClick(&user.find<TokenStrip>(), Qt::Key_Right);
        user.settle();
        CHECK_MENTIONS(user.labels(), "Arithmetic for “the”", "Kneser-Ney");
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

    void draggingAlphaMovesMassToUnseenWords() {
        Lab lab;
        lab.corpus = "builtin:weather";
        RunRequest request = lab.request({}, "ngram");
        request.preset = "textbook";
        const Run run = lab.train(request);
        Driver user(lab.workspace.folder());
        user.window.open({"predict", {run.id}, "heavy"});
        user.settle();
        // "heavy" is followed once each by 3 of the 16 symbols.
        CHECK_MENTIONS(user.labels(), "16 symbols, counting </s>", "(1 + 1) / (3 + 1 × 16)");
        CHECK_MENTIONS(user.find<BarColumns>().columns().at(0).footer.toStdString(), "68.4%");
        user.find<QSlider>("Alpha").setValue(-10);
        user.settle();
        CHECK_MENTIONS(user.find<BarColumns>().columns().at(0).footer.toStdString(), "28.3%");
    }
};

LEXISCOPE_SUITE(LanguageJourneysTest)

}  // namespace lexiscope::test

#include "language_journeys_test.moc"

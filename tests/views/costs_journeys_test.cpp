#include <QApplication>
#include <QDropEvent>
#include <QMimeData>
#include <QSlider>

#include "tests/support/driver.h"
#include "tests/support/samples.h"
#include "views/plots/picture_row.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope::test {

class CostsJourneysTest : public QObject {
    Q_OBJECT

    static bool fitsTheWindow(Driver& user) {
        const QRect page = user.window.currentPage().geometry();
        return page.bottom() < 720 && page.right() < 1280 - 232;
    }

    static void dropOn(Driver& user, const Path& path) {
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(path.string().c_str())});
        QDragEnterEvent enter(QPoint(400, 300), Qt::CopyAction, &files, Qt::LeftButton, {});
        QDropEvent drop({400, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QApplication::sendEvent(&user.window.currentPage(), &enter);
        QApplication::sendEvent(&user.window.currentPage(), &drop);
        user.settle();
    }

private Q_SLOTS:
    void runsOfEveryKindAreReplayedTogether() {
        Lab lab;
        std::vector<std::string> ids;
        for (const char* model : {"gpt", "bert", "latent-gpt"})
            ids.push_back(lab.train(lab.request({{"steps", 10}, {"validations", 1}}, model)).id);
        lab.train(lab.request({}, "ngram"));
        Driver user(lab.workspace.folder());
        user.window.open(
            {"predict", ids, "tool1", {{"tab", "generate"}, {"decoder", "blockwise"}, {"tokens", 9}, {"samples", 3}}});
        user.settle();
        CHECK_MENTIONS(user.labels(), "Perplexity is under ngram");
        const Table costs = user.find<TableFigure>("What it took").table();
        const std::vector<Json> answers = user.runCommands();
        for (size_t i = 0; const char* decoder : {"blockwise", "mask-predict", "greedy"}) {
            QVERIFY(costs.rows.at(i).at(1).text == decoder && answers.at(i)["decoder"] == decoder);
            CHECK_EQUAL(costs.rows[i][3].text, toText(answers[i]["passes"]));
            ++i;
        }
        CHECK_EQUAL(costs.rows[0][5].text, Cell::real(answers[0]["judge"]["perplexity"], 1).text);
        QCOMPARE(user.find<TokenStrip>().table().rows.size(), 27U);
        QTest::keyClick(&user.find<QSlider>("Pass"), Qt::Key_Home);
        QCOMPARE(user.find<TokenStrip>().table().rows.size(), 1U + 9 + 1);
        QVERIFY(fitsTheWindow(user));
    }

    void oneButtonTrainsOnTwoWordingsAndCountsTheMixtures() {
        Lab lab;
        lab.train(lab.request({}, "ngram"));
        Driver user(lab.workspace.folder());
        user.window.open({"predict", {}, {}, {{"tab", "generate"}}});
        user.click("Train on two wordings");
        user.waitForTheQueue(3);
        CHECK_MENTIONS(user.labels(), "Not in the training text: 1", "of wordings, masked's", "of wordings, causal's");
    }

    void compareMeasuresContextLengthsAndCosts() {
        Lab lab;
        lab.train({.model = "ngram", .sources = {{"train", "builtin:copy"}}});
        Driver user(lab.workspace.folder());
        user.window.open({"compare", {}, {}, {{"longest", 256}}});
        user.click("Context");
        user.settle();
        CHECK_EQUAL(user.find<TableFigure>("Perplexity by context").table().rows.at(0).at(2).text,
                    Cell::real(user.runCommands().at(0)["runs"][0]["points"][0]["perplexity"], 1).text);
        QVERIFY(fitsTheWindow(user));
        user.click("Lengths");
        user.settle();
        CHECK_EQUAL(user.find<TableFigure>().table().rows.at(0).back().text, "0.0%");
        QCOMPARE(user.runCommands().at(0)["runs"][0]["accuracy"].size(), 16U);
        QVERIFY(fitsTheWindow(user));
        user.click("Costs");
        user.settle();
        CHECK_MENTIONS(user.find<TableFigure>().table().toText(), "n²·d", "LSTM", "ms at 256");
        CHECK_EQUAL(user.runCommands().at(0)["lengths"], std::vector{16, 32, 64, 128, 256});
        QVERIFY(fitsTheWindow(user));
    }

    void aDroppedPictureIsScaledAndExamined() {
        const Scratch scratch;
        QImage wide(1024, 64, QImage::Format_ARGB32);
        wide.fill(Qt::transparent);
        wide.setPixel(5, 5, qRgb(255, 0, 0));
        QVERIFY(wide.save((scratch / "a png.jpg").string().c_str(), "png"));
        Driver user(scratch / "workspace");
        user.click("Attention page");
        dropOn(user, scratch / "a png.jpg");
        CHECK_MENTIONS(user.labels(), "1024 × 64", "scaled down to 256 × 16");
        auto& pictures = user.find<PictureRow>();
        QTest::mouseClick(&pictures, Qt::LeftButton, {}, pictures.placeOf(1, pictures.size()).center().toPoint());
        user.click("Global");
        user.settle();
        CHECK_NEAR(user.window.currentPage().state().choices["at"][0].get<double>(), 128, 1);
        const Json answer = user.runCommands("--at").at(0);
        QVERIFY(answer["global"]["pairs"] == 4096 * 4096 && answer["keys"].size() > 5);
        CHECK_EQUAL(user.find<TableFigure>().table().rows.at(2).at(1).text,
                    Cell::real(answer["global"]["psnr"], 2).text);
        QVERIFY(fitsTheWindow(user));

        dropOn(user, scratch.write("notes.png", "not a picture"));
        CHECK_MENTIONS(user.labels(), "notes.png", "cannot be read as a picture");
    }
};

LEXISCOPE_SUITE(CostsJourneysTest)

}  // namespace lexiscope::test

#include "costs_journeys_test.moc"

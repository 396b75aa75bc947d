#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QInputDialog>
#include <QMimeData>
#include <QSlider>
#include <QXmlStreamReader>

#include "core/runs/exchange.h"
#include "core/store/snapshots.h"
#include "tests/support/driver.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"
#include "views/plots/bar_columns.h"
#include "views/plots/scatter_plot.h"
#include "views/theme/theme.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/text_figures.h"

namespace lexiscope::test {
namespace {

/// The text of an SVG file, or a complaint if it is not well-formed.
std::string svgText(const Path& path) {
    QXmlStreamReader xml(QByteArray::fromStdString(contentsOf(path)));
    xml.readNextStartElement();
    const QString text = xml.readElementText(QXmlStreamReader::IncludeChildElements);
    return xml.hasError() ? "not XML" : text.toStdString();
}

std::string queued(Lab& lab, const Json& settings) {
    RunPlan plan = planRun(lab.workspace.folder(), lab.request(settings));
    return addRun(lab.workspace, plan).id;
}

}  // namespace

class JourneysTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { applyTheme(false); }

    void fromAnEmptyWorkspaceToAnExportedAnalogy() {
        const Scratch scratch;
        Driver user(scratch / "workspace");
        user.click("Train word vectors");
        Driver::waitFor([&] { return !user.session.runs().empty() && !user.session.runs()[0].isActive(); });
        QCOMPARE(user.session.runs()[0].status, Status::Finished);
        CHECK_EQUAL(user.window.currentPage().name(), "words");

        user.type("Query", "King - man + woman");
        // Threads make the exact rank vary; tests/bench measures how often it is in the top three.
        const std::vector<BarColumn::Bar> bars = user.find<BarColumns>().columns().at(0).bars;
        QVERIFY(std::ranges::count(bars, "queen", &BarColumn::Bar::word) == 1);
        CHECK_MENTIONS(user.labels(), "in the corpus", "left out", "plane through");

        for (const char* name : {"map.pdf", "map.png", "map.csv"}) user.exportCard("Map", scratch / name);
        CHECK_MENTIONS(user.exportCard("Map", scratch / "map.svg"), "Flat maps distort");
        CHECK_MENTIONS(svgText(scratch / "map.svg"), "king", "woman");
        QVERIFY(svgText(scratch / "map.svg").find("Flat maps") == std::string::npos);
        QVERIFY(contentsOf(scratch / "map.pdf").starts_with("%PDF"));
        QCOMPARE(QImage((scratch / "map.png").string().c_str()).size(), QSize(1920, 1080));
        CHECK_MENTIONS(contentsOf(scratch / "map.csv"), "Word,x,y", "\nqueen,");

        user.click("Scores");
        user.settle();
        const Table scores = user.find<TableFigure>("Scores").table();
        QVERIFY(scores.rows.size() > 5 && std::stod(scores.rows[0][2].text) > 20);
        Q_EMIT user.find<TableFigure>("Failures").picked(0);
        user.settle();
        QVERIFY(user.find<BarColumns>().columns().at(0).footer.contains("rank"));
    }

    void aKilledTrainerResumesToTheSameVectors() {
        Lab lab;
        const Json settings{{"epochs", 150}, {"update", "textbook"}};
        const std::string id = queued(lab, settings);
        Driver user(lab.workspace.folder());
        user.click("Train page");
        Driver::waitFor([&] { return listSnapshots(lab.workspace, id).size() > 1; });
        QVERIFY(user.session.trainers().processId(id) > 0);
        killProcess(user.session.trainers().processId(id));
        Driver::waitFor([&] { return user.session.run(id)->status == Status::Interrupted; });
        user.settle();
        CHECK_MENTIONS(user.labels(), "interrupted in epoch");

        user.click("Resume");
        Driver::waitFor([&] { return user.session.run(id)->status == Status::Finished; });
        CHECK_EQUAL(user.session.run(id)->weights, lab.train(lab.request(settings)).weights);
    }

    void closingStopsAtASnapshotAndKeepsTheQueue() {
        Lab lab;
        const std::string first = queued(lab, {{"epochs", 100000}});
        std::string second;
        {
            Driver user(lab.workspace.folder());
            Driver::waitFor([&] { return user.session.run(first)->summary.epoch > 0; });
            second = queued(lab, {{"epochs", 99999}});
            Driver::waitFor([&] { return user.session.queue().active.size() == 2; });
            user.answerNextDialog("Cancel");
            QVERIFY(!user.window.close());
            user.answerNextDialog("Stop at a snapshot");
            user.window.close();
            Driver::waitFor([&] { return !user.window.isVisible(); });
        }
        QCOMPARE(findRun(lab.workspace, first).status, Status::Stopped);
        QVERIFY(listSnapshots(lab.workspace, first).back().position.epoch > 0);
        Driver again(lab.workspace.folder());
        CHECK_MENTIONS(again.labels(), "2 runs paused");
        again.click("Resume the queue");
        Driver::waitFor([&] { return again.session.run(first)->status == Status::Running; });
        QCOMPARE(again.session.run(second)->status, Status::Queued);
        again.click("Pause the queue");
        Driver::waitFor([&] { return again.session.run(first)->status == Status::Stopped; });
    }

    void droppedTextIsTrainedOnThroughTheForm() {
        Lab lab;
        Driver user(lab.workspace.folder());
        user.click("Data page");
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(lab.corpus.string().c_str())});
        QDragEnterEvent enter(QPoint(400, 300), Qt::CopyAction, &files, Qt::LeftButton, {});
        QDropEvent drop({400, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QApplication::sendEvent(&user.window.currentPage(), &enter);
        QApplication::sendEvent(&user.window.currentPage(), &drop);
        user.settle();
        CHECK_EQUAL(user.find<StatTiles>().table().rows.at(0).at(0).text, "32,000");
        user.type("Search the corpus", "tool1 tool2");
        CHECK_EQUAL(user.find<ConcordanceFigure>().table().rows.at(0).at(1).text, "tool1 tool2");

        user.click("Train on this");
        user.type("Embedding size", "0");
        CHECK_MENTIONS(user.labels(), "“Embedding size” must be");
        user.type("Embedding size", "12");
        CHECK_MENTIONS(user.labels(), "of memory", "40 words");
        user.click("Copy as command");
        CHECK_MENTIONS(QApplication::clipboard()->text().toStdString(), "train skipgram --corpus corpus:", "--dim 12");
        user.click("Train");
        Driver::waitFor(
            [&] { return !user.session.runs().empty() && user.session.runs()[0].status == Status::Finished; });
        QCOMPARE(user.session.runs()[0].summary.dimension, 12U);
        user.click("Watched words");
        user.type("Words to watch", "metal1");
        QCOMPARE(user.find<TableFigure>("Watched words").table().rows.size(), 11U);

        user.answerNextDialog("Cancel");
        user.chooseFrom("More…", "Delete");
        user.settle();
        QCOMPARE(user.session.runs().size(), 1U);
        user.answerNextDialog("Delete");
        user.chooseFrom("More…", "Delete");
        user.settle();
        QVERIFY(user.session.runs().empty());
    }

    void theMapHoldsStillOverEpochsAndTakesClicks() {
        Lab lab;
        const Run one = lab.train(lab.request());
        const Run other = lab.train(lab.request(Json::object(), "cbow"));
        Driver user(lab.workspace.folder());
        user.window.open({"words", {one.id, other.id}, "fruit1 - fruit2 + metal1"});
        user.settle();
        QCOMPARE(user.find<BarColumns>().columns().size(), 2U);
        auto& map = user.find<ScatterPlot>();
        const QRectF axes = map.view();
        const std::string places = map.table().toCsv();
        QTest::keyClick(&user.find<QSlider>("Epoch"), Qt::Key_Home);
        user.settle();
        QVERIFY(map.table().toCsv() != places);
        CHECK_NEAR(map.view().left(), axes.left(), 1e-9);
        CHECK_NEAR(map.view().width(), axes.width(), 1e-9);
        CHECK_MENTIONS(user.labels(), "untrained");

        user.click("PCA");
        user.settle();
        const std::string word = map.table().rows.at(5).at(0).text;
        QTest::mouseClick(map.findChild<QWidget*>(), Qt::LeftButton, {}, map.pixelOf(5).toPoint());
        CHECK_EQUAL(user.window.currentPage().state().text, word);

        user.type("Query", "friut1 + tool1");
        user.click("fruit1");
        CHECK_EQUAL(user.window.currentPage().state().text, "fruit1 + tool1");

        QTest::keyClicks(&user.find<QLineEdit>("Query"), " - riv");
        user.settle();
        QWidget* completions = QApplication::activePopupWidget();
        QVERIFY(completions != nullptr);
        QTest::keyClick(completions, Qt::Key_Down);
        QTest::keyClick(completions, Qt::Key_Return);
        QVERIFY(user.find<QLineEdit>("Query").text().startsWith("fruit1 + tool1 - river"));
    }

    void viewsAreSavedAndTheWindowReopensWhereItWas() {
        Lab lab;
        const Run run = lab.train(lab.request());
        ViewState left;
        {
            Driver user(lab.workspace.folder());
            QTest::keyClick(&user.window, Qt::Key_4, Qt::ControlModifier);
            user.type("Query", "river1 + tool1");
            user.click("3CosMul");
            user.click("Switch between light and dark");
            user.answerNextDialog("OK");
            user.chooseFrom("Save view", "Save in");
            user.settle();
            left = user.window.currentPage().view();
            QVERIFY(user.window.close());
        }
        applyTheme(false);
        Driver user(lab.workspace.folder());
        QVERIFY(theme().dark && user.window.currentPage().view() == left && left.runs == Strings{run.id});
        user.type("Query", "metal1");
        user.click("Home page");
        Q_EMIT user.find<TableFigure>("Saved views").picked(0);
        QVERIFY(user.window.currentPage().view() == left);
    }

    void markupStaysTextAndEverythingHasAName() {
        Lab lab;
        const Run run = importRun(lab.workspace, lab.scratch.write("v", "<b>x</b> 1 2\n=A1&<i> 2 1\n"), "<h1>run</h1>");
        lab.train(lab.request({}, "ngram"));
        Driver user(lab.workspace.folder());
        user.window.open({"words", {run.id}, "<b>x</b>"});
        user.settle();
        for (const char* name : {"a.svg", "a.csv"}) user.exportCard("Answers", lab.scratch / name);
        CHECK_MENTIONS(svgText(lab.scratch / "a.svg"), "<h1>run</h1>", "=A1&<i>");
        CHECK_MENTIONS(contentsOf(lab.scratch / "a.csv"), ",'=A1&<i>,");

        for (const char* page :
             {"home", "data", "train", "words", "compare", "predict", "attention", "layers", "tasks"}) {
            user.window.open({page, {}, {}, {{"corpus", lab.corpus}, {"epoch", "not a number"}, {"settings", 7}}});
            user.settle();
            QVERIFY2(user.window.currentPage().geometry().right() < 1280 - 232 &&
                         user.window.currentPage().geometry().bottom() < 720,
                     page);
            for (const QWidget* widget : user.window.findChildren<QWidget*>()) {
                const auto* label = qobject_cast<const QLabel*>(widget);
                QVERIFY(label == nullptr || label->textFormat() == Qt::PlainText);
                const bool tabStop = widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
                                     widget->focusProxy() == nullptr;
                QVERIFY2(!tabStop || !widget->accessibleName().isEmpty(), widget->metaObject()->className());
            }
        }
    }
};

LEXISCOPE_SUITE(JourneysTest)

}  // namespace lexiscope::test

#include "journeys_test.moc"

#include <QDialog>
#include <QSlider>

#include "core/runs/exchange.h"
#include "tests/support/driver.h"
#include "tests/support/samples.h"
#include "tests/support/tiny_checkpoint.h"
#include "views/plots/bar_columns.h"
#include "views/plots/link_figure.h"
#include "views/plots/paired_bars.h"
#include "views/plots/thumbnail_grid.h"
#include "views/widgets/table_figure.h"
#include "views/widgets/token_strip.h"

namespace lexiscope::test {

class AttentionJourneysTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anImportedModelIsLookedIntoAndItsCommandsGiveTheSame() {
        const Scratch scratch;
        Driver user(scratch / "workspace");
        user.click("Attention page");
        user.onNextDialog([&](QWidget& dialog) {
            dialog.findChild<QLineEdit*>()->setText(TinyCheckpoint("bert").write(scratch / "tiny").string().c_str());
            static_cast<QDialog&>(dialog).accept();
        });
        user.click("Published models…");
        Driver::waitFor([&] { return !user.session.runs().empty(); });
        user.settle();
        user.type("Text", "cafes cost $5 too");
        auto& map = user.find<HeatMap>("Heat map");
        CHECK_EQUAL(map.data().rows.join(' ').toStdString(), "[CLS] cafe ##s cost $ 5 too [SEP]");
        QTest::keyClick(&user.find<ThumbnailGrid>(), Qt::Key_Down);
        for (const char* chip : {"Words", "Hide specials"}) user.click(chip);
        user.settle();
        CHECK_EQUAL(map.data().rows.join(' ').toStdString(), "cafes cost $ 5 too");
        CHECK_MENTIONS(user.labels(), "Layer 2, head 1", "Hidden tokens get", "fixed, 0 to 1");
        for (const auto& [card, says] :
             {std::pair{"Weight", "The weight from"}, {"Output", "The output at"}, {"Effect", "“too” masked"}}) {
            user.click(card);
            user.settle();
            CHECK_MENTIONS(user.labels(), says);
        }

        const double withoutOne = user.find<PairedBars>().pairs().at(0).after;
        user.click("Ablate layer 2");
        QTest::keyClick(&user.find<TokenStrip>("Token to predict"), Qt::Key_Left);
        user.settle();
        CHECK_MENTIONS(user.labels(), "Without 2 heads", "“5” masked");
        QVERIFY(user.find<PairedBars>().pairs().at(0).after != withoutOne);

        CHECK_NEAR(user.runCommands("--layer").at(0)["map"]["weights"][1][0].get<double>(), map.data().at({0, 1}),
                   1e-6);
        CHECK_NEAR(user.runCommands("cli guess").at(0)["results"][0]["without"].get<double>(),
                   user.find<PairedBars>().pairs().at(0).after, 1e-6);

        for (const char* chip : {"Graph", "Rollout", "By layer", "Restore all"}) user.click(chip);
        user.type("Text", "go go go go go go go go go go go <b>");
        CHECK_MENTIONS(user.labels(), "Rollout up to layer 2", "was cut to 12", "Logit lens");
        CHECK_MENTIONS(user.exportCard("Rollout up to layer 2", scratch / "graph.svg"), "Model: tiny");
        CHECK_MENTIONS(contentsOf(scratch / "graph.svg"), ">go<");
    }

    void twoModelsStandSideBySideAndASliderGoesBackInTime() {
        Lab lab;
        const Run bert = lab.train(lab.request({{"steps", 40}, {"snapshots", 2}, {"validations", 2}}, "bert"));
        const Run gpt = importRun(lab.workspace, TinyCheckpoint("gpt2").write(lab.scratch / "causal"));
        Driver user(lab.workspace.folder());
        user.window.open({"attention",
                          {bert.id, gpt.id},
                          "go go tool1",
                          {{"second", "tool2"}, {"of", {{bert.id, {{"head", "99:1"}, {"off", 7}}}}}}});
        user.settle();
        CHECK_MENTIONS(user.labels(), "bert · Layer", "causal · Layer", "grey: masked",
                       "Next sentence: p =", "A small model");
        const Vector trained = user.find<HeatMap>("Heat map").data().values;
        QTest::keyClick(&user.find<QSlider>("Epoch"), Qt::Key_Home);
        user.settle();
        QVERIFY(user.find<HeatMap>("Heat map").data().values != trained);

        user.window.open({"predict", {bert.id, gpt.id}, "go go [MASK] tool1"});
        user.settle();
        for (const BarColumn& column : user.find<BarColumns>().columns())
            QVERIFY(column.problem.isEmpty() && !column.bars.empty());
        user.window.open({"compare",
                          {bert.id, gpt.id},
                          {},
                          {{"test", lab.scratch.write("test.txt", "go go tool1 tool2\n").string()}}});
        user.settle();
        Json results = user.find<TableFigure>("Results").table().toJson();
        QVERIFY(results[0]["test_pseudo"] > 1 && results[1]["test"] > 1 && results[0]["axis"] != results[1]["axis"]);
    }
};

LEXISCOPE_SUITE(AttentionJourneysTest)

}  // namespace lexiscope::test

#include "attention_journeys_test.moc"

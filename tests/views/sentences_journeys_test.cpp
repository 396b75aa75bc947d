#include <QCoreApplication>
#include <QPlainTextEdit>

#include "core/runs/exchange.h"
#include "tests/support/driver.h"
#include "tests/support/legibility.h"
#include "tests/support/samples.h"
#include "views/plots/bar_columns.h"
#include "views/widgets/table_figure.h"

namespace lexiscope::test {

class SentencesJourneysTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTypedListIsSearchedAndAFileOfPairsIsScored() {
        Lab lab;
        importRun(lab.workspace, lab.scratch.write("four.txt", "cat 1 0\ndog 2 1\nmilk 0 1\nwater 1 3\n"));
        Driver user(lab.workspace.folder());
        user.window.open({"compare", {"four"}, "", {{"tab", "nearest"}, {"query", "water"}}});
        user.pick("Collection", "Type your own");
        user.find<QPlainTextEdit>("Sentences").setPlainText("The cat.\n\nSome milk.");
        user.settle();
        const std::vector<BarColumn>& columns = user.find<BarColumns>().columns();
        CHECK_EQUAL(columns.at(0).bars.at(0).word, "Some milk.");
        CHECK_MENTIONS(columns.at(1).problem.toStdString(), "No sentence shares a word");

        user.click("STS");
        user.pickNextFile(
            lab.scratch.write("pairs.csv", "sentence1,sentence2,score\ncat,dog,4.5\ncat,milk,0\ndog,water,2\n"));
        user.click("Open a file…");
        user.settle();
        const Table scores = user.find<Card>("Sentence similarity").figure()->table();
        CHECK_EQUAL(scores.rows.at(0).at(2).text, "1.000");
        CHECK_EQUAL(scores.rows.at(1).at(2).text, "n/a");
    }

    void theDialogSaysWhatAModelNeeds() {
        const Scratch scratch;
        Driver user(scratch / "workspace");
        user.click("Attention page");
        Strings said;
        QStringList faults;
        user.onNextDialog([&](QWidget& dialog) {
            for (const char* name : {"HuggingFaceTB/SmolLM2-135M", "me/unlisted"}) {
                dialog.findChild<QLineEdit*>()->setText(name);
                QCoreApplication::processEvents();
                faults << Legibility(dialog).faults;
                said.emplace_back();
                for (const QWidget* part : dialog.findChildren<QWidget*>())
                    said.back() += readableText(*part).toStdString();
            }
            static_cast<QDialog&>(dialog).reject();
        });
        user.click("Published models…");
        CHECK_MENTIONS(said.at(0), "SmolLM2-135M needs about", "of memory");
        CHECK_MENTIONS(said.at(1), "Check its size");
        QCOMPARE(faults, QStringList());
    }
};

LEXISCOPE_SUITE(SentencesJourneysTest)

}  // namespace lexiscope::test

#include "sentences_journeys_test.moc"

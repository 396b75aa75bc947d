#include <QRegularExpression>

#include "core/eval/perplexity.h"
#include "core/queries/language/whiteboard.h"
#include "core/runs/sources.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

constexpr const char* samLines = "I am Sam\nSam I am\nI am Sam\nI do not like green eggs and Sam";

/// Does the arithmetic that an equation shows, from its rounded numbers.
double workedOut(const Equation& equation) {
    const auto slot = [&](size_t number) { return qString(equation.values.at(number - 1)).remove(',').toDouble(); };
    if (equation.name == "maximum-likelihood") return slot(1) / slot(2);
    if (equation.name == "add-one") return (slot(1) + 1) / (slot(2) + slot(3));
    if (equation.name == "add-alpha") return (slot(1) + slot(2)) / (slot(3) + slot(4) * slot(5));
    if (equation.name == "stupid-backoff") return slot(1) * slot(2) / slot(3);
    if (equation.name == "interpolation") return slot(1) * slot(2) / slot(3) + slot(4) * slot(5);
    if (equation.name == "kneser-ney") return std::max(slot(1) - slot(2), 0.0) / slot(3) + slot(4) * slot(5);
    throw Error("The equation {} is unexpected.", equation.name);
}

}  // namespace

class BlackboardTest : public QObject {
    Q_OBJECT

    Lab lab_;

    NgramTable board(const Json& options, const std::string& sentence = "I am Sam") {
        return askAbout<Whiteboard>(lab_.workspace, {}, {samLines, sentence}, options).ngrams.value();
    }

private Q_SLOTS:
    void theTextbooksExerciseComesOutAsPrinted() {
        const NgramTable counted = board(Json::object());
        CHECK_EQUAL(counted.arithmetic(counted.cellOf("am", "sam")).fraction.values, Strings{"2", "3"});
        CHECK_NEAR(std::pow(10, counted.log10), 3.0 / 4 * 3 / 4 * 2 / 3 * 3 / 4, 1e-6);
        const NgramTable smoothed = board({{"smoothing", "add-one"}});
        CHECK_EQUAL(smoothed.arithmetic(smoothed.cellOf("am", "sam")).fraction.values, Strings{"3", "14"});
        CHECK_EQUAL(board(Json::object(), "I like Sam").productText(), "0");
    }

    void everyCellsEquationGivesItsProbability_data() {
        QTest::addColumn<QString>("smoothing");
        for (const char* name : {"mle", "add-one", "add-alpha", "stupid-backoff", "interpolation", "kneser-ney"})
            QTest::newRow(name) << name;
    }

    void everyCellsEquationGivesItsProbability() {
        const QFETCH(QString, smoothing);
        for (const int order : {2, 3}) {
            const NgramTable table = board({{"smoothing", smoothing.toStdString()}, {"order", order}});
            for (size_t row = 0; row < table.histories.size(); ++row) {
                double total = 0;
                for (size_t column = 0; column < table.words.size(); ++column) {
                    const double probability = table.probabilities[row * table.words.size() + column];
                    CHECK_NEAR(workedOut(table.arithmetic({row, column}).equation), probability, 0.01 * probability);
                    total += probability;
                }
                if (smoothing != "stupid-backoff") CHECK_NEAR(total, 1, 1e-5);
            }
        }
    }

    void aTrainedRunHasTheWhiteboardsTableAndScore() {
        const Json options{{"smoothing", "kneser-ney"}, {"order", 3}};
        const StoredCorpus typed = storeTypedCorpus(lab_.workspace, "Sam", samLines);
        const Run run = lab_.train(
            {.model = "ngram",
             .sources = {{"train", storedSource(typed.id)}},
             .settings = Whiteboard::trainingSettings(Settings(signatureOf<Whiteboard>().options, options))});
        const auto trained = askAbout<NgramTable>(lab_.workspace, {run}, {"I like Sam"});
        CHECK_EQUAL(trained.probabilities, board(options, "I like Sam").probabilities);
        double log10 = 0;
        for (const double each : ScoredText(trained.model(), "I like Sam", false).probabilities)
            log10 += std::log10(each);
        CHECK_NEAR(trained.log10, log10, 1e-6);
    }

    void ppmiIsAsWorkedByHand() {
        // Within one word there are 6 ordered pairs. "a" is in 3 of them as the word, and "b" in 2 as the context.
        const CountExcerpt counts =
            askAbout<Whiteboard>(lab_.workspace, {}, {"a b\nb a\na c", ""}, {{"model", "ppmi"}, {"window", 1}})
                .cooccurrences.value();
        const auto cell = (std::ranges::find(counts.rows, "a") - counts.rows.begin()) * counts.columns.size() +
                          (std::ranges::find(counts.columns, "b") - counts.columns.begin());
        QCOMPARE(counts.counts.at(cell), 2);
        CHECK_NEAR(counts.weights.at(cell), std::log2(2.0 / 6 / (3.0 / 6 * 2.0 / 6)), 1e-6);
    }

    void editingATypedCorpusKeepsTheTextOfItsRuns() {
        Lab lab;
        const StoredCorpus draft = storeTypedCorpus(lab.workspace, "mine", "a b");
        const StoredCorpus used = storeTypedCorpus(lab.workspace, "mine", "a b c", draft.id);
        QCOMPARE(listCorpora(lab.workspace).size(), 1U);
        const Run run = lab.train({.model = "ngram", .sources = {{"train", "corpus:mine"}}, .preset = "textbook"});
        storeTypedCorpus(lab.workspace, "mine", "x y", used.id);
        QCOMPARE(listCorpora(lab.workspace).size(), 2U);
        CHECK_EQUAL(ModelCache(lab.workspace.folder()).corpusOf(run, {})->text.types.words[0], "a");
        CHECK_REFUSED(askAbout<Whiteboard>(lab.workspace, {}, {std::string(100'001, 'a'), ""}), "whiteboard");
    }
};

LEXISCOPE_SUITE(BlackboardTest)

}  // namespace lexiscope::test

#include "blackboard_test.moc"

#include <Eigen/SVD>

#include "core/base/random.h"
#include "core/eval/neighbours.h"
#include "core/math/svd.h"
#include "core/queries/words/counts.h"
#include "core/queries/words/ratios.h"
#include "core/runs/model_cache.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

double cellOf(const WordVectors& vectors, const char* word, size_t column) {
    return vectors.vector(requireWord(vectors, word)).at(column);
}

Eigen::MatrixXd denseOf(const WordVectors& vectors) {
    Eigen::MatrixXd table(vectors.size(), vectors.dimension());
    for (WordId word = 0; word < vectors.size(); ++word)
        table.row(word) = Eigen::VectorXf::Map(vectors.vector(word).data(), table.cols()).cast<double>();
    return table;
}

}  // namespace

class CountsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tfIdfEqualsAHandCalculation() {
        Lab lab;
        const Run run = lab.trainOn("a b b b\na c\na b d\na\n", "tfidf", {{"documents", "line"}});
        const auto vectors = loadAs<WordVectors>(lab.workspace, run);
        CHECK_NEAR(cellOf(*vectors, "b", 0), 0.444658, 1e-6);  // (1 + log 3) log 2
        CHECK_NEAR(cellOf(*vectors, "b", 2), 0.301030, 1e-6);
        CHECK_NEAR(cellOf(*vectors, "c", 1), 0.602060, 1e-6);
        QVERIFY(cellOf(*vectors, "b", 1) == 0 && vectors->isZero(requireWord(*vectors, "a")));

        const auto corpus = ModelCache(lab.workspace.folder()).corpusOf(run, {});
        const auto model = loadAs<DocumentSearch>(lab.workspace, run);
        const Table found = searchDocuments(*corpus, *vectors, *model, "B", 5);
        CHECK_EQUAL(found.toCsv(), "Document,Score,Text\r\n1,1,a b b b\r\n3,0.4472136,a b d\r\n");  // 1 / √5
        CHECK_REFUSED(searchDocuments(*corpus, *vectors, *model, "a zebra", 5), "tells documents apart");
    }

    void ppmiEqualsAHandCalculation() {
        // Within one place, a meets b three times and c once; b meets c once. The totals are 4, 4 and 2 of 10.
        Lab lab;
        const auto cell = [&](const Json& more, const char* word, const char* context) {
            Json settings{{"window", 1}};
            settings.update(more);
            const auto vectors = loadAs<WordVectors>(lab.workspace, lab.trainOn("a b a b\na c b\n", "ppmi", settings));
            return cellOf(*vectors, word, requireWord(*vectors, context));
        };
        CHECK_NEAR(cell({{"context-smoothing", 1}}, "a", "b"), 0.906891, 1e-6);  // log₂ (0.3 / 0.16)
        CHECK_NEAR(cell({{"context-smoothing", 1}}, "c", "a"), 0.321928, 1e-6);
        CHECK_NEAR(cell({{"context-smoothing", 0.5}}, "a", "b"), 1.021714, 1e-6);  // P(b) = 2 / (4 + √2)
        QCOMPARE(cell({{"context-smoothing", 0.5}}, "a", "c"), 0);
        CHECK_NEAR(cell({{"context-smoothing", 1}, {"shift", 1.5}}, "a", "b"), 0.321928, 1e-6);
    }

    void countsEqualThoseOfBruteForce() {
        const TokenizedText text = tokenize(topicText(200), TextSettings::from(Json::object()));
        constexpr size_t words = 30;
        for (const ContextWindow window : {ContextWindow{1}, {3}, {5, true}, {2, false, true}}) {
            std::vector<double> expected(words * words);
            for (size_t begin = 0; const size_t end : text.sentenceEnds) {
                std::vector<WordId> own(&text.tokens[std::exchange(begin, end)], &text.tokens[end - 1] + 1);
                std::erase_if(own, [](WordId word) { return word >= words; });
                for (int i = 0; i < std::ssize(own); ++i) {
                    for (int j = window.rightOnly ? i : 0; j < std::ssize(own); ++j) {
                        if (i != j && std::cmp_less_equal(std::abs(i - j), window.reach))
                            expected[own[i] * words + own[j]] += window.byDistance ? 1.0 / std::abs(i - j) : 1;
                    }
                }
            }
            const Cooccurrences counts(text, words, window);
            const auto fill = [&](size_t word, SparseRow& row) { counts.count(word, row); };
            const SparseMatrix table = SparseMatrix::build(words, words, fill, {"", 2}, {});
            for (size_t i = 0; i < expected.size(); ++i)
                CHECK_NEAR(table.denseRow(i / words)[i % words], expected[i], 1e-4);
        }
    }

    void lsaEqualsADenseSvd() {
        Lab lab;
        const std::string text = topicText(60);
        for (const char* table : {"ppmi", "tfidf"}) {
            const Eigen::JacobiSVD<Eigen::MatrixXd> svd(
                denseOf(*loadAs<WordVectors>(lab.workspace, lab.trainOn(text, table, {{"documents", "line"}}))),
                Eigen::ComputeThinU);
            const Run run =
                lab.trainOn(text, "lsa", {{"documents", "line"}, {"of", table}, {"dim", 6}, {"singular-power", 1}});
            const Eigen::MatrixXd own = denseOf(*loadAs<WordVectors>(lab.workspace, run));
            for (int i = 0; i < 6; ++i) {
                const Eigen::VectorXd expected = svd.matrixU().col(i) * svd.singularValues()[i];
                CHECK_NEAR(std::min((own.col(i) - expected).norm(), (own.col(i) + expected).norm()), 0, 1e-3);
            }
        }
    }

    void theSvdOfALargerMatrixConverges() {
        Random random(1);
        Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(110, 80);
        const auto fill = [&](size_t row, SparseRow& cells) {
            for (int column = 0; column < dense.cols(); ++column) {
                if (random.below(5) == 0) cells.add(column, dense(static_cast<int>(row), column) = random.uniform());
            }
        };
        const Svd svd = truncatedSvd(SparseMatrix::build(110, 80, fill, {"", 1}, {}), {5, 2});
        const Eigen::JacobiSVD<Eigen::MatrixXd> expected(dense);
        for (int i = 0; i < 5; ++i) CHECK_NEAR(svd.values.at(i), expected.singularValues()[i], 1e-3);
    }

    void theExcerptShowsTheModelsOwnNumbers() {
        Lab lab;
        for (const char* model : {"ppmi", "tfidf"}) {
            const Run run = lab.trainOn(fiveSentences, model, {{"documents", "line"}});
            const auto vectors = loadAs<WordVectors>(lab.workspace, run);
            const CountExcerpt found(ModelCache(lab.workspace.folder()).corpusOf(run, {}), *vectors,
                                     loadAs<Counted>(lab.workspace, run)->recipe(), "");
            QVERIFY(found.whole);
            const size_t width = found.columns.size();
            for (size_t i = 0; i < found.weights.size(); ++i) {
                CHECK_NEAR(found.weights[i], vectors->vector(i / width).at(i % width), 1e-6);
                CHECK_NEAR(std::stod(found.arithmetic(i / width, i % width).rows.back().back().text), found.weights[i],
                           1e-3);
                QCOMPARE(found.sentences(i / width, i % width, 9).total > 0, found.counts[i] > 0);
            }
        }
    }

    void gloveFitsItsCountsInAnyAmountOfMemory() {
        Lab lab;
        CHECK_EQUAL(lab.train(lab.request({{"count-memory", 0}}, "glove")).weights,
                    lab.train(lab.request({}, "glove")).weights);
        const Run run = lab.trainOn(fiveSentences, "glove", {{"epochs", 3000}});
        ModelCache cache(lab.workspace.folder());
        const auto model = cache.modelWithState(run);
        const CountRatios found(cache.corpusOf(run, {})->text, *requireCapability<WordVectors>(model, run),
                                *requireCapability<CountFit>(model, run), "cat dog drinks");
        QVERIFY(found.error() < 0.01);
        // "cat" has 1 + 1 + ½ in its first sentence, and 1 + 1 + ½ + ⅓ in its second.
        CHECK_NEAR(std::stod(found.ratios.rows.at(0).at(1).text), 1 / (16.0 / 3), 1e-3);
        CHECK_NEAR(std::stod(found.ratios.rows.at(0).at(4).text), std::stod(found.ratios.rows.at(0).at(3).text), 0.02);
    }

    void everyStaticModelTakesFiveSentencesAndChinese() {
        std::string chinese;
        for (int i = 0; i < 30; ++i)
            chinese += "我们喜欢学习中文。\n他们喜欢学习历史。\n老师在学校工作。\n学生在学校学习。\n";
        for (const char* model : {"one-hot", "tfidf", "ppmi", "lsa", "skipgram", "cbow", "glove", "fasttext",
                                  "collobert-weston", "multi-sense"}) {
            Lab lab;
            for (const auto& [text, word] :
                 {std::pair<std::string, const char*>{fiveSentences, "King"}, {chinese, "学校"}}) {
                const Run run = lab.trainOn(text, model, {{"documents", "line"}});
                QVERIFY2(run.status == Status::Finished, model);
                const auto vectors = loadAs<WordVectors>(lab.workspace, run);
                QCOMPARE(search(*vectors, parseWordQuery(*vectors, word), {3}).best.size(), 3U);
            }
        }
    }

    void whatCannotBeCountedIsExplained() {
        Lab lab;
        CHECK_REFUSED(lab.trainOn(fiveSentences, "tfidf", {{"documents", "file"}}), "single document", "--documents");
        CHECK_EQUAL(lab.trainOn("a b\nb a\n", "tfidf", {{"documents", "line"}}).message,
                    "Every weight is zero: each word is in every document.");
        std::string wide;
        for (int i = 0; i <= 10000; ++i) wide += fmt::format("w{} ", i);
        CHECK_REFUSED(lab.trainOn(wide, "cbow", {{"objective", "softmax"}, {"min-count", 1}}), "10,001 words",
                      "--max-vocab");
    }
};

LEXISCOPE_SUITE(CountsTest)

}  // namespace lexiscope::test

#include "counts_test.moc"

#include <numeric>

#include "core/base/random.h"
#include "core/eval/spelling.h"
#include "core/queries/words/word_map.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

std::shared_ptr<DenseVectors> awkwardWords() {
    std::vector<std::pair<std::string, Vector>> rows;
    for (const char* word :
         {"king", "man", "woman", "queen", "ice cream", "e-mail", "c++", "-", ":", "\"", "Paris", "a - b", "2*3"}) {
        rows.push_back({word, {1, static_cast<float>(rows.size())}});
    }
    return vectorsOf(rows);
}

std::string parsed(const std::string& text) {
    const auto vectors = awkwardWords();
    const WordQuery query = parseWordQuery(*vectors, text);
    std::string result;
    for (const Term& term : query.terms) result += fmt::format("{:+}[{}]", term.weight, vectors->word(term.word));
    return query.expected ? fmt::format("{}=[{}]", result, vectors->word(*query.expected)) : result;
}

/// The score from its definition, in doubles.
double plainScore(const WordVectors& vectors, const WordQuery& query, Method method, WordId word) {
    const auto cosine = [](const Vector& a, const Vector& b) {
        const auto inner = [](const Vector& x, const Vector& y) {
            return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
        };
        return inner(a, b) / std::sqrt(inner(a, a) * inner(b, b));
    };
    if (method == Method::CosAdd) return cosine(query.sum(vectors), vectors.vector(word));
    const auto shifted = [&](size_t term) {
        return (1 + cosine(vectors.vector(query.terms[term].word), vectors.vector(word))) / 2;
    };
    return shifted(0) * shifted(2) / (shifted(1) + 1e-6);
}

}  // namespace

class QueriesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyWayOfTypingAnAnalogyMeansTheSame() {
        for (const char* text :
             {"king - man + woman", "king-man+woman", " king − man\u00A0+ woman ", "king –man +woman",
              "+king - man + woman = ?", "man : king :: woman : ?", "man:king::woman:?", "man : king :: woman",
              "man : king :: woman :", "“king” - \"man\" + woman"}) {
            CHECK_EQUAL(parsed(text), "+1[king]-1[man]+1[woman]");
        }
        CHECK_EQUAL(parsed("man : king :: woman : queen"), "+1[king]-1[man]+1[woman]=[queen]");
        CHECK_EQUAL(parsed("-man + 0.5*king = queen"), "-1[man]+0.5[king]=[queen]");
    }

    void wordsAreNeverCutUp() {
        CHECK_EQUAL(parsed("ice cream + e-mail - c++"), "+1[ice cream]+1[e-mail]-1[c++]");
        const auto vectors = awkwardWords();
        for (WordId id = 0; id < vectors->size(); ++id) {
            const std::string word(vectors->word(id));
            CHECK_EQUAL(parsed(word), "+1[" + word + "]");
            CHECK_EQUAL(parsed("king + " + asQueryWord(word) + " - man"), "+1[king]+1[" + word + "]-1[man]");
        }
    }

    void mistakesGetHelp() {
        CHECK_REFUSED(parsed("kign - man"), "“kign” is not in the vocabulary", "Did you mean “king”");
        CHECK_REFUSED(parsed("paris"), "Did you mean “Paris”");
        for (const char* text : {"", "king +", "king : man", "king + + man"})
            CHECK_REFUSED(parsed(text), "Type a word");
        CHECK_EQUAL(completions(awkwardWords()->vocabulary().words, "wo", 5), Strings{"woman"});
        CHECK_EQUAL(withWordReplaced("woman - man", "man", "e-mail"), "woman - \"e-mail\"");
    }

    void searchEqualsBruteForceWithOrWithoutTheByteScan() {
        const Tensors weights = randomWeights(1500, 24, 7);
        Random random(7);
        for (int trial = 0; trial < 16; ++trial) {
            const DenseVectors vectors(weights, std::nullopt, trial % 2 == 0 ? 0 : SIZE_MAX);
            const SearchOptions options{10, trial % 4 < 2 ? Method::CosAdd : Method::CosMul, trial % 8 < 4};
            const WordQuery query{{{random.below(400), 1}, {400 + random.below(400), -1}, {800 + random.below(400), 1}},
                                  1200 + random.below(300)};
            std::vector<std::pair<double, WordId>> all;
            for (WordId word = 0; word < vectors.size(); ++word) {
                if (options.keepQueryWords || !query.mentions(word))
                    all.emplace_back(plainScore(vectors, query, options.method, word), word);
            }
            std::ranges::sort(all, std::greater());
            const Answers answers = search(vectors, query, options);
            QCOMPARE(answers.best.size(), 10U);
            for (size_t i = 0; i < 10; ++i) {
                QCOMPARE(answers.best[i].word, all[i].second);
                CHECK_NEAR(answers.best[i].score, all[i].first, 1e-4);
            }
            QVERIFY(all.at(answers.expected.value_or(Answers::Expected{}).rank - 1).second == query.expected);
        }
    }

    void aQueryWordThatWouldWinIsReported() {
        const auto vectors =
            vectorsOf({{"king", {1, 0.1F}}, {"man", {0, 1}}, {"woman", {0.01F, 1}}, {"queen", {1, 0.5F}}});
        const Answers answers = search(*vectors, parseWordQuery(*vectors, "king - man + woman"));
        QCOMPARE(answers.best.size(), 1U);
        QCOMPARE(answers.hiddenWinner.value_or(Neighbour{9, 0}).word, 0U);
    }

    void zeroVectorsAreNeitherAnswersNorPoints() {
        const auto vectors = vectorsOf({{"pad", {0, 0}}, {"up", {0, 1}}, {"down", {0, -1}}, {"slope", {4, -3}}});
        const Answers answers = search(*vectors, parseWordQuery(*vectors, "up"));
        QCOMPARE(answers.best.size(), 2U);
        CHECK_NEAR(answers.best[0].score, -0.6, 1e-6);
        CHECK_REFUSED(search(*vectors, parseWordQuery(*vectors, "pad")), "“pad” is a zero vector");
        CHECK_REFUSED(search(*vectors, parseWordQuery(*vectors, "up + down")), "zero vector");
        const WordMap map = drawWordMap(*vectors, *vectors, {});
        CHECK_EQUAL(map.words, std::vector{1, 2, 3});
        QVERIFY(std::ranges::all_of(map.points, [](Point point) { return std::isfinite(point.x + point.y); }));
    }

    void aMapPreservesAllNeighboursOnlyOfAFlatSpace() {
        const auto preserved = [](size_t dimension) {
            const DenseVectors vectors(randomWeights(400, dimension, 1), std::nullopt);
            return neighboursPreserved(vectors, drawWordMap(vectors, vectors, {}));
        };
        QVERIFY(preserved(2) > 0.99);
        QVERIFY(preserved(50) < 0.2);
    }
};

LEXISCOPE_SUITE(QueriesTest)

}  // namespace lexiscope::test

#include "queries_test.moc"

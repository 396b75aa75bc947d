#include "core/base/random.h"
#include "core/queries/words/word_scores.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

std::shared_ptr<DenseVectors> animalVectors() {
    return vectorsOf({{"hen", {1, 0, 0}},
                      {"chick", {1, 0, 1}},
                      {"cow", {0, 1, 0}},
                      {"calf", {0.3F, 1, 1}},
                      {"Cow", {-0.2F, 1, 0.7F}},
                      {"rock", {-1, -1, 0}},
                      {"void", {0, 0, 0}}});
}

}  // namespace

class ScoresTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void analogiesIgnoreCaseAndCountWhatTheySkip() {
        const Scratch scratch;
        const std::string text =
            ": young\nHEN Chick cow CALF\nhen chick ewe lamb\n\n: odd\nhen chick cow rock\nhen chick cow\n";
        for (const std::string& variant : savedVariants(text)) {
            const AnalogySet set = readAnalogies(scratch.write("set", variant));
            CHECK_MENTIONS(set.warnings.at(0), "line 7");
            // "Cow" is nearer than "calf", but is a query word in another case.
            const AnalogyScore score = scoreAnalogies(*animalVectors(), set);
            CHECK_EQUAL(toText(score.json()),
                        R"({"accuracy":0.5,"correct":1,"answered":2,"skipped":1,"sections":[)"
                        R"({"name":"young","accuracy":1.0,"correct":1,"answered":1,"skipped":1},)"
                        R"({"name":"odd","accuracy":0.0,"correct":0,"answered":1,"skipped":0}]})");
            CHECK_EQUAL(score.failures.at(0).answer, "calf");
        }
    }

    void withNothingAnsweredThereIsNoAccuracy() {
        const AnalogyScore score = scoreAnalogies(*animalVectors(), {{{"only", {{"hen", "chick", "cow", "calf"}}}}}, 3);
        QCOMPARE(score.total.skipped, 1U);
        QVERIFY(score.json()["accuracy"].is_null());
        CHECK_MENTIONS(score.table().toText(), "n/a");
    }

    void batchedAnswersEqualSingleSearches() {
        const DenseVectors vectors(randomWeights(1300, 12, 4), std::nullopt);
        Random random(4);
        for (const SearchOptions options : {SearchOptions{1}, {1, Method::CosMul}, {1, Method::CosAdd, true}}) {
            AnalogySet set{{{"random", {}}}};
            for (WordId a = 0; a < 600; ++a) {
                const WordId b = 600 + random.below(300);
                const WordId c = 900 + random.below(400);
                const WordId d = search(vectors, {{{b, 1}, {a, -1}, {c, 1}}, {}}, options).best.at(0).word;
                const auto name = [&](WordId word) { return std::string(vectors.word(word)); };
                set.sections[0].questions.push_back({name(a), name(b), name(c), name(d)});
            }
            QCOMPARE(scoreAnalogies(vectors, set, usualRestriction, options).total.correct, 600U);
        }
    }

    void similarityFilesReadAlikeInEveryLayout() {
        const Scratch scratch;
        for (const char* text :
             {"# a comment\nHen chick 9.5\ncow\u00A0calf 9.5\nhen rock 1\nhen ewe 4\n",
              "Word 1\tWord 2\tHuman (mean)\nHen\tchick\t9.5\ncow\tcalf\t9.5\nhen\trock\t1\nhen\tewe\t4\n",
              "a,b,score,\n\"Hen\",chick,9.5,\ncow, calf, 9.5\nhen,rock,1\nhen,ewe,4\n,,,\n",
              "\"9.5\"\t\"Hen\"\t\"chick\"\n9.5\tcow\tcalf\n1\then\trock\n4\then\tewe\n",
              ",a,b,score\n0,Hen,chick,9.5\n1,cow,calf,9.5\n2,hen,rock,1\n3,hen,ewe,4\n",
              "a, b, score\nHen, chick, 9.5\ncow, calf, 9.5\nhen, rock, 1\nhen, ewe, 4\n",
              "Hen; chick; 9,5\ncow; calf; 9,5\nhen; rock; 1\nhen; ewe; 4\n",
              "Hen;chick;9,5\ncow;calf;9,5\nhen;rock;1\nhen;ewe;4\n",
              "w1\tw2\tPOS\tconc\tSimLex999\nHen\tchick\tN\t1\t9.5\ncow\tcalf\tN\t2\t9."
              "5\nhen\trock\tN\t3\t1\nhen\tewe\tN\t4\t4\n"}) {
            for (const std::string& variant : savedVariants(text)) {
                const Path path = scratch.write("set", variant);
                QVERIFY(holdsRatings(path));
                const SimilaritySet set = readSimilarities(path);
                QVERIFY(set.malformedLines.empty());
                const SimilarityScore score = scoreSimilarities(*animalVectors(), set);
                QCOMPARE(score.pairs.size(), 3U);
                QCOMPARE(score.skipped, 1U);
                // Ranks (2.5, 2.5, 1) against (3, 2, 1).
                CHECK_NEAR(score.spearman.value_or(0), std::sqrt(0.75), 1e-9);
            }
        }
    }

    void unclearSetsAreRefused() {
        const Scratch scratch;
        CHECK_REFUSED(readSimilarities(scratch.write("set", "hen,chick,9,5\n")), "line 1",
                      "which number is the rating");
        CHECK_REFUSED(readSimilarities(scratch.write("set", "hen chick 1\nhen cow NaN\n")), "line 2", "NaN");
        CHECK_REFUSED(readSimilarities(scratch.write("set", "a b c d\n")), "no line of two words and a rating");
        CHECK_REFUSED(readAnalogies(scratch.write("set", "hen chick 1\n")), "four words");
    }
};

LEXISCOPE_SUITE(ScoresTest)

}  // namespace lexiscope::test

#include "scores_test.moc"

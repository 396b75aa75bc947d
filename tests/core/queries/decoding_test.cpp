#include "core/eval/generation.h"
#include "core/queries/language/rescore.h"
#include "core/runs/models.h"
#include "core/runs/run_text.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

std::vector<double> chancesWith(const Json& given) {
    std::vector<double> chances(4);
    for (const auto& [token, chance] :
         samplingDistribution({0.1, 0.6, 0, 0.3}, Settings(generationDeclaration(), given)))
        chances[token] = std::round(1e4 * chance) / 1e4;
    return chances;
}

Run countedOn(Lab& lab, const std::string& text, const Json& settings) {
    lab.corpus = lab.scratch.write("text.txt", text);
    return lab.train(lab.request(settings, "ngram"));
}

}  // namespace

class DecodingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void temperatureAndCutsReshapeTheChances() {
        CHECK_EQUAL(chancesWith(Json::object()), std::vector{0.1, 0.6, 0.0, 0.3});
        CHECK_EQUAL(chancesWith({{"temperature", 0.5}}), std::vector{0.0217, 0.7826, 0.0, 0.1957});
        for (const Json& cut : {Json{{"top-k", 2}}, Json{{"top-p", 0.61}}})
            CHECK_EQUAL(chancesWith(cut), std::vector{0.0, 0.6667, 0.0, 0.3333});
        for (const Json& greedy : {Json{{"temperature", 0}}, Json{{"top-p", 0}}, Json{{"decoder", "greedy"}}})
            CHECK_EQUAL(chancesWith(greedy), std::vector{0.0, 1.0, 0.0, 0.0});
    }

    void samplesFollowTheModelAndTheirSeed() {
        Lab lab;
        const auto model = loadAs<CausalLm>(
            lab.workspace, countedOn(lab, "a a a b\n", {{"order", 1}, {"smoothing", "mle"}, {"marks", "none"}}));
        const auto draw = [&](int seed) {
            return generate(*model, "", Settings(generationDeclaration(), {{"tokens", 4000}, {"seed", seed}})).text;
        };
        CHECK_NEAR(static_cast<double>(std::ranges::count(draw(1), 'a')) / 4000, 0.75, 0.025);
        QVERIFY(draw(1) == draw(1) && draw(1) != draw(2));
    }

    void copiedSpansAreMarked() {
        Lab lab;
        const Run run = countedOn(lab, "one two three four, five six seven\n", {{"order", 2}, {"smoothing", "mle"}});
        const auto model = loadAs<CausalLm>(lab.workspace, run);
        Generation made = generate(*model, "One two", Settings(generationDeclaration(), {{"tokens", 9}}));
        CHECK_EQUAL(made.text, " three four, five six seven\none two");
        markCopied(made, model->lexicon().encode(*loadTrainingData(lab.workspace, run).train), 6);
        CHECK_EQUAL(made.copied, std::vector{true, true, true, true, true, true, true, false, false});
    }

    void wordErrorsAreEditDistances() {
        QCOMPARE(wordErrors("The cat sat", "the cat  sat"), 0U);
        QCOMPARE(wordErrors("a x c d", "a b c"), 2U);
        QCOMPARE(wordErrors("", "a b"), 2U);
        QCOMPARE(wordErrors("b c a", "a b c"), 2U);
    }

    void rescoringTradesTheTwoScores() {
        Lab lab;
        const auto model = loadAs<CausalLm>(
            lab.workspace, countedOn(lab, "ice cream\nice cream\ni scream\n",
                                     {{"order", 2}, {"smoothing", "mle"}, {"tokenizer", "whitespace"}}));
        const Path references = lab.scratch.write("refs", "u1 ICE CREAM\nu2 ICE CREAM\n");
        std::vector<NbestLists> sources;
        for (const std::string& variant :
             savedVariants("id\tscore\ttext\nu1\t-1\tI SCREAM\nu1\t-1,5\tICE CREAM\nu2\t0\tICE CREAM\n")) {
            sources.push_back(readNbest(lab.scratch.write("lists", variant), references));
        }
        sources.push_back(readNbest(
            lab.scratch.write(
                "sheet", "Text,Id,Rank,Score,\n\"I SCREAM\",u1,1,−1,\nICE CREAM,u1,2,\"-1.5\",\nICE CREAM,u2,1,0,\n"),
            references));
        lab.scratch.write("asr/1best_recog/text", "u1 I SCREAM\nu2 ICE CREAM\n");
        lab.scratch.write(
            "asr/1best_recog/scores",
            "u1 {\"decoder\": \"tensor(-1.0)\", \"ctc\": -1, \"lm\": 9}\nu2 {\"decoder\": 0, \"ctc\": 0}\n");
        lab.scratch.write("asr/2best_recog/text", "u1 ICE CREAM\n");
        lab.scratch.write("asr/2best_recog/scores", "u1 {\"decoder\": -2.5, \"ctc\": 0}\n");
        lab.scratch.write("asr/ref_wer.trn", "ICE CREAM\t(ann-u1)\nICE CREAM\t(ann-u2)\n");
        sources.push_back(readNbest(lab.scratch / "asr"));
        for (const NbestLists& lists : sources) {
            // The model prefers the right text by ln 2, and the recogniser the wrong one by 0.5.
            const Rescoring rescoring(*model, lists);
            QCOMPARE(rescoring.wordErrorRate(0.72), 0.5);
            QCOMPARE(rescoring.wordErrorRate(0.73), 0);
            QCOMPARE(rescoring.oracleRate(), 0);
        }
        CHECK_EQUAL(Rescoring(*model, typedCandidates({"i scream (-1)", "cream ice", " ice cream (−1.2) "}))
                        .ranking(0, 1)
                        .rows.at(0)
                        .at(0)
                        .text,
                    "ice cream");
        CHECK_REFUSED(readNbest(lab.scratch.write("bad", "u1\t0\ta\nu1\tnan\tb\n")), "line 2", "not a finite number");
        CHECK_REFUSED(readNbest(lab.scratch.write("more", "u9\t0\ta\n"), references), "no reference for “u9”");
    }
};

LEXISCOPE_SUITE(DecodingTest)

}  // namespace lexiscope::test

#include "decoding_test.moc"

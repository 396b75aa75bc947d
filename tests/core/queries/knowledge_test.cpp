#include <bit>

#include "core/queries/compare/eval.h"
#include "core/queries/knowledge/surprisal.h"
#include "core/queries/knowledge/weat.h"
#include "core/queries/language/score.h"
#include "core/runs/exchange.h"
#include "tests/support/program.h"
#include "tests/support/tasks.h"
#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {

class KnowledgeTest : public QObject {
    Q_OBJECT

    TuningLab lab_;

    Json pairsIn(const std::string& name, const std::string& bytes) {
        Warnings warnings;
        Json pairs = Json::array();
        for (const MinimalPair& pair : readMinimalPairs(readCorpus(lab_.scratch.write(name, bytes)), warnings))
            pairs.push_back({pair.good, pair.bad, pair.phenomenon});
        return pairs;
    }

    MinimalPairScores judged(const Run& run, const std::string& pairs) {
        return askAbout<Evaluation>(lab_.workspace, {run}, {},
                                    {{"minimal-pairs", lab_.scratch.write("pairs.tsv", pairs)}})
            .minimalPairs.value();
    }

    double bitsOf(const Run& run, const std::string& text, bool prefix = false) {
        const auto found = askAbout<TextScore>(lab_.workspace, {run}, {text}, {{"prefix", prefix}});
        return (found.bothWays ? found.bothWays->json().at("log10").get<double>() : found.scored.total.log10) /
               std::log10(2);
    }

private Q_SLOTS:
    void aTeachersTableIsReadHoweverItIsSaved() {
        const Json expected = Json::parse(R"([["Yes, it is.", "Yes, it are.", ""], ["We go.", "We goes.", ""]])");
        for (const std::string text :
             {"Yes, it is.\tYes, it are.\nWe go.\tWe goes.\n", "\"Yes, it is.\",\"Yes, it are.\"\nWe go., We goes.\n",
              "Yes, it is.;Yes, it are.\nWe go.;We goes.\n",
              "Ungrammatical\tGrammatical\nYes, it are.\tYes, it is.\nWe goes.\tWe go.\n",
              "*Yes, it are.\tYes, it is.\nWe go.\t* We goes.\n",
              "My pairs\n\n,good,,bad\n,\"Yes, it is.\",,\"Yes, it are.\"\n,We go.,,We goes.\n",
              "Richtig\tFalsch\nYes, it is.\tYes, it are.\t\n\nWe go.\tWe goes.\n"}) {
            for (const std::string& saved : savedVariants(text)) CHECK_EQUAL(pairsIn("pairs.txt", saved), expected);
        }
        const std::string line =
            R"({"sentence_good": "a b", "sentence_bad": "b a", "linguistics_term": "order", "UID": "u", "simple": true})"
            "\n";
        CHECK_EQUAL(
            pairsIn("b.zip", zipOf({{"data/a.jsonl", line}, {"__MACOSX/data/._a.jsonl", "x"}, {"data/b.jsonl", line}})),
            Json::parse(R"([["a b", "b a", "order"], ["a b", "b a", "order"]])"));
        CHECK_REFUSED(pairsIn("pairs.csv", "We go.,We goes.\nYes, it is.,Yes, it are.\n"), "line 2", "quotes");
        CHECK_REFUSED(pairsIn("pairs.txt", "We go.\tWe goes.\nAlone.\n"), "line 2", "two sentences");
        CHECK_REFUSED(pairsIn("pairs.txt", "good\tbad\n*We goes.\tWe go.\n"), "line 2", "asterisk");
        CHECK_EQUAL(pairsIn("pairs.csv", "good,bad,Type\na,b,Case\nc,d,CASE\n").at(1).at(2), "Case");
        CHECK_REFUSED(pairsIn("pairs.csv", "bad,type\nWe goes.,verb\n"), "only one of the columns");
        CHECK_REFUSED(pairsIn("pairs.jsonl", "{\"text\": \"a\"}\n"), "sentence_good");
    }

    void tiesCountAsHalfAndUnknownWordsAreCounted() {
        const Run unigram = lab_.trainOn(fiveSentences, "ngram",
                                         {{"order", 1}, {"min-count", 1}, {"holdout", 0}, {"smoothing", "add-one"}});
        const MinimalPairScores scores =
            judged(unigram,
                   "good\tbad\tphenomenon\nthe cat\tthe milk\ta\nthe milk\tthe cat\ta\nthe cat drinks\tdrinks cat "
                   "the\tb\nthe cat\tthe yak\tb\nthe yak\tthe zebra\tb\n");
        CHECK_EQUAL(Json({scores.total.pairs, scores.total.right, scores.total.ties, scores.total.withUnknown}),
                    {5, 2, 2, 2});
        CHECK_NEAR(scores.total.accuracy(), 0.6, 1e-12);
        CHECK_NEAR(scores.groups.at(1).accuracy(), 2 / 3.0, 1e-12);
        CHECK_EQUAL(scores.failures("a").rows.at(0).at(0).text, "the milk");
        const Json printed =
            askProgram(lab_.workspace.folder(),
                       {"eval", unigram.id, "--minimal-pairs", (lab_.scratch / "pairs.tsv").string(), "--pairs", "1"});
        CHECK_EQUAL(Json({printed.at("accuracy"), printed.at("pairs"), printed.at("with_unknown"),
                          printed.at("groups").size()}),
                    {0.75, 2, 0, 2});
    }

    void wilsonsIntervalIsThePublishedOne() {
        // Newcombe (1998), table I: 81 of 263.
        CHECK_NEAR(wilsonInterval(81, 263).low, 0.2553, 1e-4);
        CHECK_NEAR(wilsonInterval(81, 263).high, 0.3662, 1e-4);
    }

    void marginsAreThoseOfEachSentenceScoredAlone() {
        const Run gpt2 =
            importRun(lab_.workspace, TinyCheckpoint("gpt2").write(lab_.scratch / "gpt2"), "gpt2", Json::object());
        for (const Run& run :
             {lab_.base("gpt"), lab_.base("lstm"), lab_.base("nnlm"), lab_.base("bert"), lab_.base("elmo"), gpt2}) {
            const MinimalPairScores scores =
                judged(run, run.id == gpt2.id ? "go go#\tgo# go\ngo go goo\tgo\n"
                                              : "tool1 tool2\ttool1 metal2\nmetal1 metal2 metal3\tmetal1 fruit2\n");
            for (const MinimalPairScores::Judged& each : scores.judged)
                CHECK_NEAR(each.margin, bitsOf(run, each.pair.good) - bitsOf(run, each.pair.bad), 1e-3);
        }
    }

    void aWordsSurprisalIsTheSumOverItsTokens() {
        for (const char* tokenizer : {"words", "whitespace", "chars", "bpe", "wordpiece"}) {
            const Run run = lab_.trainOn(fiveSentences, "ngram",
                                         {{"tokenizer", tokenizer}, {"merges", 10}, {"min-count", 1}, {"holdout", 0}});
            const std::string text = "The dog drinks milk. The queen rules";
            const std::vector<WordSurprisal> words = askAbout<Surprisal>(lab_.workspace, {run}, {text}).texts.at(0);
            QCOMPARE(words.size(), 7U);
            double total = 0;
            for (size_t end = 0; const WordSurprisal& word : words) {
                end = text.find(word.word, end) + word.word.size();
                CHECK_NEAR(total += word.bits, -bitsOf(run, text.substr(0, end), true), 1e-9);
                QVERIFY(!word.unknown);
            }
        }
    }

    void aHardWrappedBookLosesNoToken() {
        const std::string text = "= The cat =\n\nThe dog chas-\nes the <s> cat.  “The\tking _rules_!”\n\n\nA queen";
        for (const char* tokenizer : {"words", "whitespace", "chars", "bpe", "wordpiece"}) {
            const Run run = lab_.trainOn(fiveSentences, "ngram",
                                         {{"tokenizer", tokenizer}, {"merges", 10}, {"min-count", 1}, {"holdout", 0}});
            const std::vector<WordSurprisal> words = askAbout<Surprisal>(lab_.workspace, {run}, {text}).texts.at(0);
            double total = 0;
            for (const WordSurprisal& word : words) total += word.tokens > 0 ? word.bits : 0;
            CHECK_NEAR(total, -bitsOf(run, text, true), 1e-9);
            CHECK_NEAR(words.back().bits, bitsOf(run, text.substr(0, text.size() - 6), true) + total, 1e-9);
        }
    }

    void aWordThatIsNotScoredHasNoSurprisal() {
        const Json words = askProgram(lab_.workspace.folder(), {"surprisal", "gpt2", "go go#"}).at("words");
        QVERIFY(words.at(0).at("bits").is_null() && words.at(1).at("bits") > 0 && words.at(1).at("word") == "go#");
        const auto found = askAbout<Surprisal>(lab_.workspace, {lab_.base("gpt")}, {"tool1 zebra"});
        QVERIFY(found.texts[0][1].unknown);
        CHECK_MENTIONS(found.warnings().at(0), "1 word", "too low");
    }

    void theFitRecoversTheSlopesThatMadeTheTimes() {
        const Run run = lab_.base("lstm");
        const std::string text = topicText(40, 7);
        const std::vector<WordSurprisal> words =
            askAbout<Surprisal>(lab_.workspace, {run}, {qString(text).simplified().toStdString()}).texts.at(0);
        std::string rows;
        for (size_t i = words.size(); i-- > 0;)
            rows += fmt::format("{}\t{}\t1\t{}\n", words[i].word, i + 1,
                                300 + 4 * static_cast<double>(words[i].word.size()) + 2.5 * words[i].bits +
                                    (i > 0 ? words[i - 1].bits : 0));
        const ReadingTimeFit fit =
            askAbout<Surprisal>(
                lab_.workspace, {run}, {},
                {{"reading-times", lab_.scratch.write("times.tsv", "word\tzone\titem\tmeanItemRT\n" + rows)},
                 {"frequencies", lab_.corpus}})
                .fit.value();
        CHECK_NEAR(fit.perBit, 2.5, 1e-6);
        CHECK_NEAR(fit.spillover, 1, 1e-6);
        QVERIFY(fit.rSquared > 0.999999 && fit.baselineRSquared < 0.9 && fit.used == words.size() - 1);
        CHECK_REFUSED(readReadingTimes(readCorpus(lab_.scratch.write("times.csv", "word,zone,rt\na,1,300\na,1,310\n"))),
                      "line 3", "mean time");
    }

    void aRegressionHasTheTextbooksErrors() {
        // Anscombe's first data set.
        const LinearFit fit({{10}, {8}, {13}, {9}, {11}, {14}, {6}, {4}, {12}, {7}, {5}},
                            {8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68});
        CHECK_NEAR(fit.slopes[0], 0.5001, 1e-4);
        CHECK_NEAR(fit.errors[0], 0.1179, 1e-4);
        CHECK_NEAR(fit.rSquared, 0.6665, 1e-4);
    }

    void weatAgreesWithBruteForce() {
        // The first size is enumerated, and the second is sampled.
        for (const size_t targets : {9U, 22U}) {
            const DenseVectors vectors(randomWeights(30, 6, targets), std::nullopt, SIZE_MAX);
            const size_t first = targets / 2;
            AssociationLists lists;
            for (size_t word = 0; word < targets + 7; ++word)
                lists.at(word < first         ? 0
                         : word < targets     ? 1
                         : word < targets + 3 ? 2
                                              : 3)
                    .words.push_back(fmt::format("w{}", word));
            lists[0].words.emplace_back("absent");
            std::vector<double> s(targets);
            for (WordId word = 0; word < targets; ++word) {
                for (WordId other = targets; other < targets + 7; ++other) {
                    const Vector a = vectors.vector(word);
                    const Vector b = vectors.vector(other);
                    s[word] += dot(a, b) / norm(a) / norm(b) / (other < targets + 3 ? 3.0 : -4.0);
                }
            }
            const auto difference = [&](uint32_t inFirst) {
                double sum = 0;
                for (size_t word = 0; word < targets; ++word)
                    sum += (inFirst >> word & 1) != 0 ? s[word] / static_cast<double>(first)
                                                      : -s[word] / static_cast<double>(targets - first);
                return sum;
            };
            const double observed = difference((1U << first) - 1);
            std::array<double, 2> counts{};
            for (uint32_t inFirst = 0; inFirst < 1U << targets; ++inFirst) {
                if (std::cmp_equal(std::popcount(inFirst), first)) ++counts.at(difference(inFirst) >= observed ? 1 : 0);
            }
            double squares = 0;
            for (const double a : s) {
                for (const double b : s)
                    squares += (a - b) * (a - b) / static_cast<double>(2 * targets * (targets - 1));
            }
            const AssociationTest test(vectors, lists);
            CHECK_NEAR(test.effectSize, observed / std::sqrt(squares), 1e-5);
            CHECK_NEAR(test.pValue, counts[1] / (counts[0] + counts[1]), test.exact ? 1e-12 : 5e-3);
            QCOMPARE(test.exact, targets == 9);
            CHECK_EQUAL(test.missing, Strings{"absent"});
        }
    }

    void weatReadsEachFormOfListsAndFindsTwinRuns() {
        const Run run = lab_.train(lab_.request());
        const Run twin = lab_.train(lab_.request({{"seed", 2}}));
        std::set<double> effects;
        for (
            const std::string text :
            {"x: tool1, tool2\ny: metal1 metal2 zebra\n\na: tool3; tool4\nb: metal3\n",
             "x,y,a,b\ntool1,metal1,tool3,metal3\ntool2,metal2,tool4,\n,zebra,,\n",
             R"({"targ1": {"category": "x", "examples": ["tool1", "Tool2"]}, "targ2": ["metal1", "metal2", "zebra"], "attr1": ["tool3", "tool4"], "attr2": ["metal3"]})"}) {
            const Json found =
                askProgram(lab_.workspace.folder(), {"weat", run.id, lab_.scratch.write("lists.txt", text).string()});
            effects.insert(found.at("effect_size").get<double>());
            CHECK_NEAR(found.at("p_value"), 1 / 6.0, 1e-12);
            CHECK_EQUAL(found.at("missing"), Strings{"zebra"});
            CHECK_EQUAL(
                found.at("effect_sizes_over_seeds"),
                {found.at("effect_size"),
                 askAbout<Weat>(lab_.workspace, {twin}, {(lab_.scratch / "lists.txt").string()}).test.effectSize});
        }
        QVERIFY(effects.size() == 1 && *effects.begin() > 1.5);
        const auto test = [&](const std::string& text) {
            askAbout<Weat>(lab_.workspace, {run}, {lab_.scratch.write("lists.txt", text).string()});
        };
        CHECK_REFUSED(test("x: tool1\ny: metal1\na: tool2\n"), "four lines");
        CHECK_REFUSED(test("x: tool1\ny: tool1\na: tool2\nb: metal2\n"), "both lists");
        CHECK_REFUSED(test("x: tool1\ny: yak\na: tool2\nb: metal2\n"), "none of the words", "“y”");
    }
};

LEXISCOPE_SUITE(KnowledgeTest)

}  // namespace lexiscope::test

#include "knowledge_test.moc"

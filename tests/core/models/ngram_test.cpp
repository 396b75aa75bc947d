#include <numeric>
#include <set>

#include "core/base/random.h"
#include "core/eval/generation.h"
#include "core/runs/exchange.h"
#include "core/runs/models.h"
#include "core/runs/run_text.h"
#include "core/store/metrics.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

constexpr const char* samText = "I am Sam\nSam I am\nI am Sam\nI do not like green eggs and Sam\n";

struct Counted {
    Counted(const std::string& text, const Json& settings) {
        lab.corpus = lab.scratch.write("text.txt", text);
        run = lab.train(lab.request(settings, "ngram"));
        model = loadAs<NgramLm>(lab.workspace, run);
    }

    double lastOf(const char* text) const { return ScoredText(*model, text, true).probabilities.back(); }

    Lab lab;
    Run run;
    std::shared_ptr<const NgramLm> model;
};

/// Sentences of words w0, w1, … whose frequencies fall steeply, so that all kinds of counts occur.
std::string zipfText(size_t sentences, uint64_t seed) {
    Random random(seed);
    std::string text;
    for (size_t i = 0; i < sentences; ++i) {
        for (size_t left = 1 + random.below(7); left > 0; --left)
            text += fmt::format("w{}{}", random.below(1 + random.below(1 + random.below(900))), left > 1 ? ' ' : '\n');
    }
    return text;
}

/// Modified Kneser-Ney straight from its definition, on maps of strings.
class PlainKneserNey {
public:
    PlainKneserNey(const std::string& text, size_t order) {
        std::map<Strings, std::set<std::string>> preceding;
        for (const std::string_view line : split(trimmed(text), '\n')) {
            const std::string marked = fmt::format("<s> {} </s>", line);
            const std::vector<std::string_view> words = splitFields(marked);
            for (size_t end = 2; end <= words.size(); ++end) {
                for (size_t length = 1; length <= std::min(order, end); ++length) {
                    const Strings ngram(&words[end - length], words.data() + end);
                    if (length == order || length == end) {
                        ++counts_[ngram];
                    } else {
                        counts_[ngram] += preceding[ngram].emplace(words[end - length - 1]).second ? 1 : 0;
                    }
                }
            }
        }
    }

    double probability(const Strings& history, const std::string& word) const {
        std::array<double, 5> having{};
        for (const auto& [ngram, count] : counts_)
            having.at(ngram.size() == history.size() + 1 && count < 5 ? count : 0) += 1;
        const auto discount = [&](int count) {
            const int k = std::min(count, 3);
            return k - (k + 1) * having[1] / (having[1] + 2 * having[2]) * having.at(k + 1) / having.at(k);
        };
        double total = 0;
        double freed = 0;
        double own = 0;
        double symbols = 1;  // <unk>
        for (const auto& [ngram, count] : counts_) {
            symbols += ngram.size() == 1 ? 1 : 0;
            if (Strings(ngram.begin(), ngram.end() - 1) != history) continue;
            total += count;
            freed += discount(count);
            own += ngram.back() == word ? count - discount(count) : 0;
        }
        const double lower = history.empty() ? 1 / symbols : probability({history.begin() + 1, history.end()}, word);
        return total == 0 ? lower : (own + freed * lower) / total;
    }

private:
    std::map<Strings, int> counts_;
};

}  // namespace

class NgramTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void kneserNeyOnTheBlackboardRanksByContinuationCounts() {
        // Sam follows three different words, and no other word follows more than two.
        for (const Json& settings :
             {Json{{"order", 2}}, Json{{"order", 2}, {"discount", 0.75}, {"vocabulary", "closed"}}}) {
            const Counted counted(samText, settings);
            const Lexicon& lexicon = counted.model->lexicon();
            std::vector<double> next = counted.model->next(lexicon.encode("I am green", true));
            next[*lexicon.vocabulary().words.find("eggs")] = 0;
            CHECK_EQUAL(lexicon.name(std::ranges::max_element(next) - next.begin()), "sam");
            CHECK_MENTIONS(counted.model->explain({}, 0).formula,
                           settings.contains("discount") ? "one discount of 0.75" : "Modified");
        }
        // By hand: λ(green) = 0.75 · 1 / 1, and Sam ends 3 of the 14 different bigrams.
        const Counted textbook(samText, {{"order", 2}, {"discount", 0.75}, {"vocabulary", "closed"}});
        CHECK_NEAR(textbook.lastOf("I am green Sam"), 0.75 * 3 / 14, 1e-7);
    }

    void theTextbookExampleComesOut() {
        CHECK_NEAR(Counted(samText, {{"order", 2}, {"smoothing", "mle"}}).lastOf("am Sam"), 2.0 / 3, 1e-12);
        const Counted closed(samText, {{"order", 2}, {"smoothing", "add-one"}, {"vocabulary", "closed"}});
        CHECK_NEAR(closed.lastOf("am Sam"), 3.0 / 13, 1e-12);
        CHECK_MENTIONS(closed.model->explain({}, 0).formula, "10 symbols, counting </s>");
        QCOMPARE(closed.lastOf("am ham"), 0);
        const Counted open(samText, {{"order", 2}, {"smoothing", "add-one"}});
        CHECK_NEAR(open.lastOf("am Sam"), 3.0 / 14, 1e-12);
        CHECK_MENTIONS(open.model->explain({}, 0).formula, "11 symbols, counting <unk> and </s>");
        CHECK_NEAR(ScoredText(*open.model->withAlpha(0.5), "am Sam", true).probabilities.back(), 2.5 / 8.5, 1e-12);
        // Marks typed as the textbook prints them change nothing.
        CHECK_NEAR(Counted("<s> " + qString(samText).replace('\n', " </s>\n<s> ").toStdString(),
                           {{"order", 2}, {"smoothing", "add-one"}})
                       .lastOf("am Sam"),
                   3.0 / 14, 1e-12);
    }

    void maximumLikelihoodNamesWhatItCannotScore() {
        const Counted bigram(samText, {{"order", 2}, {"smoothing", "mle"}});
        const Perplexity score = ScoredText(*bigram.model, "I am green ham Sam", false).total;
        QVERIFY(std::isinf(score.value()));
        CHECK_MENTIONS(score.problem, "“green” after “am”", "zero");
        QVERIFY(std::isnan(bigram.lastOf("ham Sam")));
        CHECK_REFUSED(likeliest(bigram.model->next(bigram.model->lexicon().encode("ham", true)), 3), "undefined");
    }

    void stupidBackoffGivesScoresAndNoPerplexity() {
        const Counted trigram(samText, {{"smoothing", "stupid-backoff"}});
        CHECK_NEAR(trigram.lastOf("I am Sam"), 2.0 / 3, 1e-12);
        CHECK_NEAR(trigram.lastOf("do am Sam"), 0.4 * 2 / 3, 1e-12);
        CHECK_NEAR(trigram.lastOf("I am eggs"), 0.4 * 0.4 / 21, 1e-12);
        CHECK_EQUAL(ScoredText(*trigram.model, "I am", false).total.json()["kind"], "none");
    }

    void everyOtherSmoothingSumsToOneAndShowsItsWorking() {
        const std::string text = zipfText(150, 1);
        for (const char* smoothing : {"mle", "add-one", "add-alpha", "interpolation", "kneser-ney"}) {
            for (const auto& [order, marks] :
                 {std::pair{0, "both"}, {1, "end"}, {2, "none"}, {3, "end"}, {3, "both"}, {6, "both"}}) {
                const Counted counted(text, {{"smoothing", smoothing}, {"order", order}, {"marks", marks}});
                for (const char* history : {"", "w0", "w0 w0", "w1 w0 w2", "new", "w9 w9 w9 w9 w9 w9 new"}) {
                    const LmText prefix = counted.model->lexicon().encode(history, true);
                    const std::vector<double> next = counted.model->next(prefix);
                    if (std::isnan(next[0]) && smoothing == std::string("mle")) continue;
                    CHECK_NEAR(std::reduce(next.begin(), next.end()), 1, 1e-6);
                    const Table steps = counted.model->explain(prefix.tokens, 0).steps;
                    double shares = 0;
                    for (const auto& row : std::span(steps.rows).first(steps.rows.size() - 1))
                        shares += parseNumber<double>(row.back().exact).value_or(9);
                    CHECK_NEAR(shares, next[0], 1e-6);
                }
            }
        }
    }

    void kneserNeyEqualsItsDefinition() {
        const std::string text = zipfText(2500, 2);
        const Counted counted(text, {{"min-count", 1}, {"holdout", 0}});
        CHECK_EQUAL(counted.run.warnings, Strings{});
        const PlainKneserNey plain(text, 3);
        const ScoredText scored(*counted.model, zipfText(8, 3) + "w1 new w0", false);
        Strings history{"<s>"};
        for (size_t i = 0; i < scored.written.size(); ++i) {
            CHECK_NEAR(scored.probabilities[i] / plain.probability(history, scored.written[i]), 1, 1e-6);
            history = scored.written[i] == "</s>" ? Strings{"<s>"} : Strings{history.back(), scored.written[i]};
        }
    }

    void tooFewCountsFallBackToFixedDiscounts() {
        const Counted counted("a <unk> b\n<unk> <unk> c\n", {{"order", 2}});
        CHECK_MENTIONS(join(counted.run.warnings, " "), "orders 1 and 2 use 0.5, 1, 1.5");
        QCOMPARE(counted.run.summary.vocabulary, 5U);  // <unk> is listed once
        const Perplexity score = ScoredText(*counted.model, "<unk> zebra", false).total;
        QVERIFY(score.tokens == 3 && score.oov == 1 && score.unknown == 2);
    }

    void fittedWeightsBeatAnySetByHand() {
        const std::string text = zipfText(600, 4);
        const auto validation = [&](const char* weights) {
            Counted counted(text, {{"smoothing", "interpolation"}, {"weights", weights}});
            return loadMetrics(counted.lab.workspace, counted.run.id).at("valid/perplexity").back().value;
        };
        const double fitted = validation("");
        for (const char* weights : {"0.1,0.3,0.6", "0.8 0.15 0.05", "0.05, 0.9, 0.04, 0.01"})
            QVERIFY(fitted < validation(weights));
        CHECK_NEAR(
            Counted(samText, {{"order", 2}, {"smoothing", "interpolation"}, {"weights", "0.25,0.75"}}).lastOf("am Sam"),
            0.25 * 4 / 21 + 0.75 * 2 / 3, 1e-7);
        CHECK_REFUSED(validation("0.5,0.9,0.1"), "sum to 1");
        CHECK_REFUSED(Counted(samText, {{"smoothing", "interpolation"}}), "held-out");
    }

    void theSplitIgnoresTheSeedAndTheVocabularyIgnoresHeldOutText() {
        Counted counted(zipfText(200, 5) + "late late late\n", {{"seed", 7}});
        QVERIFY(!counted.model->lexicon().vocabulary().words.find("late"));
        const TrainingData data = loadTrainingData(counted.lab.workspace, counted.run);
        QCOMPARE(data.train->sentenceEnds.size() + data.valid->sentenceEnds.size(), 201U);
        CHECK_NEAR(static_cast<double>(data.valid->tokens.size()) / static_cast<double>(data.train->tokens.size()),
                   1.0 / 9, 0.015);
        CHECK_EQUAL(counted.lab.train(counted.lab.request({{"seed", 8}}, "ngram")).weights, counted.run.weights);
        CHECK_REFUSED(Counted("one\n", {{"holdout", 0.5}}), "too short");
        CHECK_REFUSED(Counted(samText, {{"vocabulary", "closed"}, {"min-count", 2}}), "closed vocabulary");
    }

    void anExportedModelScoresAlikeWhenImported() {
        for (const char* smoothing : {"kneser-ney", "interpolation", "add-alpha"}) {
            for (const int order : {0, 1, 2, 4}) {
                Counted counted(zipfText(300, 6), {{"smoothing", smoothing}, {"order", order}});
                const Path path = counted.lab.scratch / "model.arpa.gz";
                exportModel(counted.lab.workspace, counted.run, "arpa", path);
                const Run run = importRun(counted.lab.workspace, path);
                const auto imported = loadAs<CausalLm>(counted.lab.workspace, run);
                const std::string text = zipfText(40, 7) + "w0 new w0";
                CHECK_NEAR(ScoredText(*imported, text, false).total.log10,
                           ScoredText(*counted.model, text, false).total.log10, 1e-4);
                exportModel(counted.lab.workspace, run, "arpa", counted.lab.scratch / "again");
                QVERIFY(contentsOf(counted.lab.scratch / "again") == contentsOf(path));
            }
        }
        CHECK_REFUSED(Counted(samText, {{"smoothing", "mle"}}).model->toArpa(), "ARPA cannot hold");
    }
};

LEXISCOPE_SUITE(NgramTest)

}  // namespace lexiscope::test

#include "ngram_test.moc"

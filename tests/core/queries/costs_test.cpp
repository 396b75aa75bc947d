#include <numeric>

#include "core/eval/perplexity.h"
#include "core/queries/compare/layer_costs.h"
#include "core/queries/compare/lengths.h"
#include "core/queries/compare/reach.h"
#include "core/text/sequence_tasks.h"
#include "tests/support/samples.h"

namespace lexiscope::test {

class CostsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyGlobalAttentionNeedsMemoryForEveryPair() {
        const LayerCosts costs(Settings(costDeclaration(), {{"dim", 16}, {"longest", 2048}}));
        for (const LayerCosts::Layer& layer : costs.layers) {
            const double doubling = layer.bytes.back() / layer.bytes[layer.bytes.size() - 2];
            CHECK_NEAR(doubling, layer.name == "Global attention" ? 3.8 : 2, 0.3);
        }
        std::vector<double> squares(costs.lengths.size());
        std::ranges::transform(costs.lengths, squares.begin(), [](size_t length) { return 3 * length * length; });
        CHECK_NEAR(costs.growth(squares), 2, 1e-9);
    }

    void aContextShowsExactlyTheLastTokens() {
        Lab lab;
        for (const char* name : {"ngram", "nnlm", "lstm", "conv-lm", "gpt"}) {
            const Json settings = name == std::string("ngram")
                                      ? Json{{"order", 5}}
                                      : Json{{"steps", 20}, {"context", 6}, {"validations", 1}};
            const auto model = loadAs<CausalLm>(lab.workspace, lab.train(lab.request(settings, name)));
            const auto narrowed = model->withContext(2, 1);
            const auto last = [](const CausalLm& scorer, const char* text) {
                return ScoredText(scorer, text, true).probabilities.back();
            };
            const char* text = "tool5 tool1 tool2 tool3 tool4";
            CHECK_NEAR(last(*narrowed, text), last(*narrowed, "tool7 metal1 tool2 tool3 tool4"), 1e-7);
            QVERIFY2(last(*narrowed, text) != last(*narrowed, "tool5 tool1 metal2 tool3 tool4"), name);
            QVERIFY2(last(*narrowed, text) != last(*model, text), name);
            const std::vector<double> next = narrowed->next(model->lexicon().encode(text, true));
            CHECK_NEAR(std::reduce(next.begin(), next.end()), 1, 1e-5);
        }
    }

    // The last word repeats the first, three tokens back.
    void theReportFindsHowFarAModelNeedsToLook() {
        Lab lab;
        std::string text;
        for (int i = 0; i < 400; ++i) text += fmt::format("w{0} and again w{0}\n", i % 10);
        const Run run = lab.trainOn(text, "ngram", {{"order", 6}, {"smoothing", "mle"}});
        const ContextReport::Row row = askAbout<ContextReport>(lab.workspace, {run}).rows.at(0);
        QVERIFY(row.points.size() == 4 && row.points.back().context == 5 && row.enough() == 4);
        CHECK_NEAR(row.points.back().perplexity, std::pow(10, 0.2), 0.03);
    }

    void aTransformerLearnsToCopyAndIsTestedBeyond() {
        Random random(1);
        const SequenceExample reversed("reverse", 3, random);
        CHECK_EQUAL(reversed.question, std::string(reversed.answer.rbegin(), reversed.answer.rend()) + " =");
        Lab lab;
        RunRequest request = positionsRequest("copy");
        request.settings = {{"threads", 1}, {"dim", 32}, {"steps", 700}, {"lr", 0.01}, {"validations", 1}};
        const std::vector<double> right =
            askAbout<LengthReport>(lab.workspace, {lab.train(request)}, {}, {{"longest", 14}, {"examples", 20}})
                .rows.at(0)
                .right;
        QVERIFY2(right.at(2) > 0.8 && right.at(13) < 0.2, toText(Json(right)).c_str());
        CHECK_REFUSED(askAbout<LengthReport>(lab.workspace, {lab.train(lab.request({}, "ngram"))}), "builtin:copy");
    }
};

LEXISCOPE_SUITE(CostsTest)

}  // namespace lexiscope::test

#include "costs_test.moc"

#include "core/api/causal_lm.h"
#include "core/queries/attention/attention_map.h"
#include "core/queries/attention/head_metrics.h"
#include "core/queries/attention/token_prediction.h"
#include "core/runs/models.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

/// "[CLS] play ##ing play", in two equal layers. The first head looks back one token, and the second evenly at all.
AttentionTrace knownTrace() {
    const Encoding encoding{
        {{0, "[CLS]", "", false, true}, {1, "play", "play"}, {2, "##ing", "ing", true}, {1, "play", "play"}}};
    AttentionTrace trace{encoding, encoding, 2};
    for (int layer = 0; layer < 2; ++layer) {
        Matrix& weights = trace.layers.emplace_back().weights = Matrix(8, 4);
        for (size_t query = 0; query < 4; ++query) {
            weights.row(query)[std::max<size_t>(query, 1) - 1] = 1;
            std::ranges::fill(weights.row(4 + query), 0.25F);
        }
    }
    return trace;
}

}  // namespace

class AttentionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void wordsSumTheirKeysAndAverageTheirQueries() {
        const AttentionMap words(knownTrace(), {.words = true});
        CHECK_EQUAL(words.table().columns, Strings{"Query", "[CLS]", "playing", "play"});
        CHECK_EQUAL(words.weights, Vector{1, 0, 0, 0.5, 0.5, 0, 0, 1, 0});
        const AttentionMap plain(knownTrace(), {.words = true, .hideSpecial = true});
        CHECK_EQUAL(plain.weights, Vector{0.5, 0, 1, 0});
        CHECK_NEAR(plain.hiddenShare(), 0.25, 1e-9);
        CHECK_REFUSED(AttentionMap(knownTrace(), {{2, 0}}), "no head 3:1", "2 layers");
    }

    void rolloutMultipliesTheLayersMeans() {
        const AttentionMap mean(knownTrace(), {{1, 0}, MapChoice::Scope::Mean});
        CHECK_EQUAL(Vector(mean.row(3).begin(), mean.row(3).end()), Vector{0.125, 0.125, 0.625, 0.125});
        const AttentionMap rolled(knownTrace(), {{1, 0}, MapChoice::Scope::Rollout});
        const auto step = [&](size_t from, size_t to) { return (mean.row(from)[to] + (from == to ? 1.0 : 0.0)) / 2; };
        for (size_t cell = 0; cell < 16; ++cell) {
            double expected = 0;
            for (size_t by = 0; by < 4; ++by) expected += step(cell / 4, by) * step(by, cell % 4);
            CHECK_NEAR(rolled.weights[cell], expected, 1e-6);
        }
    }

    void headMetricsAreMeansOverOrdinaryTokens() {
        const std::vector<HeadProfile> profiles = profileHeads(knownTrace());
        const std::array<std::array<double, 6>, 2> expected{
            {{1, 0, 1 / 3.0, 1 / 3.0, 0, 1}, {0.25, 1 / 6.0, 0.25, 1 / 3.0, 2, 14 / 12.0}}};
        for (size_t i = 0; i < 12; ++i)
            CHECK_NEAR(profiles[i / 6].values.at(i % 6), expected.at(i / 6).at(i % 6), 1e-6);
        QCOMPARE(profileHeads(knownTrace(), headMetricNamed("entropy")).front().head.index, 1U);
        CHECK_EQUAL(headsText(parseHeads(" 8:10, 3 : 1,")), "3:1,8:10");
        for (const char* wrong : {"8", "0:1", "a:b", "1:2:3"}) CHECK_REFUSED(parseHeads(wrong), wrong, "8:10");
    }

    void theArithmeticShownGivesTheWeightThatWasUsed() {
        Lab lab;
        const auto model = loadAs<Attention>(
            lab.workspace, lab.train(lab.request({{"steps", 40}, {"positions", "relative"}, {"window", 2}}, "gpt")));
        const Encoding encoding = model->read("tool1 tool2 tool3", "tool4 tool5.", 99);
        const AttentionTrace trace = model->attend(encoding, {});
        for (size_t key = 0; key < encoding.size(); ++key) {
            const CellArithmetic cell(*model, trace, {1, 2}, 4, key);
            QCOMPARE(cell.adjustment.masked, key < 2 || key > 4);
            CHECK_NEAR(cell.adjustment.masked ? 0 : std::exp(cell.score()) / cell.denominator, cell.weight, 1e-5);
            CHECK_MENTIONS(cell.formula(), "√4", "for the distance");
        }
        QCOMPARE(defaultPosition(*model, encoding), 5U);
        QCOMPARE(defaultPosition(*model, model->read("", {}, 99)), 1U);
        const Ablation ablation(*model, encoding, 5, {{0, 0}, {1, 1}}, 3);
        const auto causal = std::dynamic_pointer_cast<const CausalLm>(model);
        CHECK_NEAR(ablation.rows[0].with,
                   causal->next(causal->lexicon().encode("tool1 tool2 tool3 tool4", true))
                       .at(model->symbols()->find(ablation.rows[0].token).value_or(0)),
                   1e-6);
        QVERIFY(ablation.moved > 0 && std::ranges::count(ablation.rows, "tool5", &Ablation::Row::token) == 1);
        for (const Heads& ablated : {Heads{{0, 1}}, Heads{{1, 3}}})
            QVERIFY(model->predict(encoding, 5, ablated)[1] == model->logitLens(encoding, 5, ablated).back());
        QCOMPARE(logitLensTable(*model, encoding, 5, {}).rows.size(), 3U);
        CHECK_REFUSED(Ablation(*model, encoding, 0, {}, 3), "nothing comes before");
        CHECK_REFUSED(Ablation(*model, encoding, 5, {{0, 9}}, 3), "no head 1:10");
    }
};

LEXISCOPE_SUITE(AttentionTest)

}  // namespace lexiscope::test

#include "attention_test.moc"

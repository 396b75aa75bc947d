#include "core/eval/task_scores.h"
#include "core/models/catalogue.h"
#include "core/models/recurrent/translator/beam_search.h"
#include "core/queries/attention/attention_map.h"
#include "core/runs/models.h"
#include "tests/support/differences.h"
#include "tests/support/tasks.h"

namespace lexiscope::test {

class TranslatorTest : public QObject {
    Q_OBJECT

    static neural::TranslatorNetwork randomNetwork(size_t targetWords, uint64_t seed) {
        neural::TranslatorNetwork network(Settings(familyNamed("translator").declaration, {{"dim", 8}, {"dropout", 0}}),
                                          6, targetWords);
        network.parameters.initialise(Random(seed));
        return network;
    }

private Q_SLOTS:
    void theWholeNetworkHasTheRightGradient() {
        neural::TranslatorNetwork network = randomNetwork(5, 1);
        const auto losses = [&](nn::Tape& tape) {
            return network.losses(tape, {{2, 3, 1, 5, 1}, {3, 5}}, {{4, 1, 2, 3, 0, 1}, {2, 6}});
        };
        CHECK_NEAR(worstGradientError(network.parameters, losses), 0, 0.05);  // its norms bend sharply at this size
    }

    // With one word and the end there are twelve translations, all of which a wide beam must weigh.
    void aWideBeamFindsTheBestOfAllTranslations() {
        for (uint64_t seed = 1; seed < 6; ++seed) {
            const neural::TranslatorNetwork network = randomNetwork(2, seed);
            nn::Tape tape(network.parameters);
            std::pair<double, size_t> best{-INFINITY, 0};
            for (size_t length = 2; length <= 13; ++length) {
                nn::Indices tokens(length);
                tokens.back() = neural::Sentences::end;
                const nn::Value losses = network.losses(tape, {{3, 1}, {2}}, {tokens, {length}});
                best = std::max(
                    best,
                    {-std::accumulate(losses.data(), losses.row(length), 0.0) / static_cast<double>(length), length});
            }
            const neural::Hypothesis found = beamSearch(network, tape, {{2, 4, 5, 1, 3, 1}, {4, 6}}, 40).back();
            QCOMPARE(found.tokens.size(), best.second);
            CHECK_NEAR(found.logProbability / static_cast<double>(best.second), best.first, 1e-5);
        }
    }

    void eachHypothesisKeepsItsOwnState() {
        const neural::TranslatorNetwork network = randomNetwork(9, 2);
        nn::Tape tape(network.parameters);
        const neural::Hypothesis found = beamSearch(network, tape, {{5, 1, 2, 4, 3, 1}, {2, 6}}, 4).back();
        const nn::Value losses = network.losses(tape, {{2, 4, 3, 1}, {4}}, {found.tokens, {found.tokens.size()}});
        CHECK_NEAR(found.logProbability, -std::accumulate(losses.data(), losses.row(losses.rows()), 0.0), 1e-4);
    }

    void itLearnsToMirrorAndItsAlignmentShowsThat() {
        TaskLab lab;
        const Run run =
            lab.train(lab.on("translator", {{"dim", 32}, {"epochs", 12}, {"lr", 0.01}, {"validations", 2}}));
        QVERIFY(lab.last(run, "valid/bleu") > 90);
        CHECK_EQUAL(loadAs<Translator>(lab.workspace, run)->translate({"Q1 q7 q4 q2"}, 0, {}).at(0).words,
                    Strings{"z2", "z4", "z7", "z1"});
        const auto model = loadAs<Attention>(lab.workspace, run);
        const AttentionTrace trace = model->attend(model->read("q1 q7 q4 q2", {}, 99), {});
        CHECK_EQUAL(trace.queries.each(&Encoding::Token::name), Strings{"z2", "z4", "z7", "z1", "</s>"});
        const CellArithmetic cell(*model, trace, {1, 0}, 1, 2);
        CHECK_NEAR(std::exp(cell.scaled) / cell.denominator, cell.weight, 1e-5);
        CHECK_REFUSED(AttentionMap(trace, {{}, MapChoice::Scope::Rollout}), "attends to itself");
        const AttentionTrace ablatedLayers = model->attend(trace.keys, {{0, 0}, {1, 0}});
        QVERIFY(ablatedLayers.queries.each(&Encoding::Token::name) != trace.queries.each(&Encoding::Token::name));
    }

    void bleuClipsCountsAndPunishesBrevity() {
        const auto of = [](const Strings& candidates, const Strings& references) {
            std::array<std::vector<Words>, 2> both;
            std::ranges::transform(candidates, std::back_inserter(both[0]), wordsOf);
            std::ranges::transform(references, std::back_inserter(both[1]), wordsOf);
            return bleu(both[0], both[1]);
        };
        CHECK_NEAR(of({"a b c d"}, {"a b c d"}), 100, 1e-9);
        CHECK_NEAR(of({"a b c d"}, {"a b c d e f"}), 100 * std::exp(1 - 6.0 / 4), 1e-9);
        CHECK_NEAR(of({"a a b c d", "x y"}, {"a b c d", "x z"}), 100 * std::pow(5.0 / 7 * 3 / 5 * 2 / 3 * 1 / 2, 0.25),
                   1e-9);
        QCOMPARE(of({"a b c"}, {"a b c"}), 0);
    }
};

LEXISCOPE_SUITE(TranslatorTest)

}  // namespace lexiscope::test

#include "translator_test.moc"

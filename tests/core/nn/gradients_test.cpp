#include <numeric>

#include "core/nn/attention.h"
#include "core/nn/crf.h"
#include "core/nn/logits.h"
#include "core/nn/recurrence.h"
#include "core/nn/regularisers.h"
#include "core/nn/rotary.h"
#include "core/nn/scalar_mix.h"
#include "tests/support/differences.h"

namespace lexiscope::test {
namespace {

using Inputs = std::vector<nn::Value>;

/// The operation's inputs are random matrices of these shapes. Its result is weighted at random, so that no error
/// cancels.
double gradientError(const std::vector<std::pair<size_t, size_t>>& shapes,
                     const std::function<nn::Value(const Inputs&)>& operation) {
    nn::Parameters parameters;
    for (const auto& [rows, columns] : shapes)
        parameters.declare(std::to_string(parameters.entries().size()), rows, columns, {0.5F});
    parameters.initialise(Random(1));
    return worstGradientError(parameters, [&](nn::Tape& tape) {
        Inputs inputs;
        for (size_t i = 0; i < shapes.size(); ++i) inputs.push_back(tape({i}));
        const nn::Value result = operation(inputs);
        Random random(2);
        Vector weights(result.size());
        for (float& weight : weights) weight = random.uniform() - 0.5F;
        return result * tape.constant(weights, result.rows());
    });
}

}  // namespace

#define CHECK_GRADIENT(expression, ...) \
    CHECK_NEAR(gradientError({__VA_ARGS__}, [&](const Inputs& in) { return expression; }), 0, gradientTolerance)

class GradientsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aWrongGradientIsNoticed() {
        const auto forgetful = [](const Inputs& in) {
            return in[0].tape().constant(in[0].values(), in[0].rows()) + in[0];
        };
        QVERIFY(gradientError({{3, 4}}, forgetful) > 0.3);
    }

    void rowsAndColumnsMove() {
        CHECK_GRADIENT(gather(in[0], {3, 0, nn::noIndex, 3, 1, 3}, 2), {5, 7});
        CHECK_GRADIENT(scatter(in[0], {2, 0, 2, 2}, 5), {4, 3});
        CHECK_GRADIENT(sliceColumns(in[0], 2, 3), {4, 7});
        CHECK_GRADIENT(concatColumns(in[0], in[1]), {3, 2}, {3, 5});
        CHECK_GRADIENT(concatRows(in[0], in[1]), {3, 4}, {2, 4});
    }

    void softmaxesDownColumnsAndSharedDropout() {
        CHECK_GRADIENT(spanCrossEntropy(in[0], {3, 4, 9}, {2, 0, 0, 0, 1, 4}), {9, 2});
        CHECK_GRADIENT(lockedDropout(in[0], 0.4F, {0, 1, 0, 1}), {4, 9});
        CHECK_GRADIENT(rowDropout(in[0], 0.4F, {7, 1, 7, 2, 3, 4}), {6, 3});
    }

    void sharedDropoutFollowsItsOwnersAndAPenaltyOnlyAddsToTheGradient() {
        nn::Parameters parameters;
        parameters.declare("x", 400, 50, {.mean = 3});
        parameters.initialise(Random(1));
        nn::Gradients gradients(parameters);
        nn::Tape tape(parameters, gradients);
        nn::Indices owners(400);
        for (size_t row = 0; row < owners.size(); ++row) owners[row] = row % 200;
        for (const auto drop : {nn::lockedDropout, nn::rowDropout}) {
            const nn::Value y = drop(tape({0}), 0.25F, owners);
            QVERIFY(std::equal(y.data(), y.row(200), y.row(200)) && !std::equal(y.data(), y.row(100), y.row(100)));
            CHECK_NEAR(std::reduce(y.data(), y.row(400)) / 20000, 3, 0.3);
            QCOMPARE(std::ranges::max(y.values()), 4.0F);
        }
        const nn::Value x = tape({0});
        const nn::Value shown = addL2Penalty(x, 0.5F, 2 * x);
        QCOMPARE(*shown.data(), 3.0F);
        tape.backward(shown);
        QCOMPARE(*x.gradient(), 13.0F);  // of x + 0.5 · (2x)² at 3
    }

    void arithmetic() {
        CHECK_GRADIENT(in[0] + in[1], {3, 9}, {3, 9});
        CHECK_GRADIENT(in[0] - in[1], {3, 9}, {3, 9});
        CHECK_GRADIENT(in[0] * in[1], {3, 9}, {3, 9});
        CHECK_GRADIENT(linear(in[0], in[1], in[2]), {7, 19}, {21, 19}, {1, 21});
        CHECK_GRADIENT(linear(in[0], in[1]), {1, 5}, {3, 5});
        CHECK_GRADIENT(layerNorm(in[0], in[1], in[2], 1e-5F), {4, 21}, {1, 21}, {1, 21});
        CHECK_GRADIENT(layerNorm(in[0], in[1], {}, 1e-5F), {4, 21}, {1, 21});
        CHECK_GRADIENT(rmsNorm(in[0], in[1], 1e-5F), {4, 21}, {1, 7});
        CHECK_GRADIENT(activate(nn::Activation::Silu, in[0]), {4, 21});
        CHECK_GRADIENT(rotate(in[0], rotaryAngles(in[0].tape(), Vector{1, 0.3F}, 2, 3), 6, {3, 5}), {5, 12});
        CHECK_GRADIENT(dropout(in[0], 0.4F), {5, 9});
        using enum nn::Activation;
        for (const nn::Activation kind : {Tanh, Sigmoid, Softplus, Gelu, ExactGelu})
            CHECK_GRADIENT(activate(kind, in[0] + in[0]), {3, 11});
    }

    void aValueThatIsUsedTwiceGetsBothGradients() {
        const auto reuse = [](const Inputs& in) {
            const nn::Value x = activate(nn::Activation::Tanh, in[0]);
            return x + x + linear(x * x, in[1]) - x;
        };
        CHECK_GRADIENT(reuse(in), {4, 6}, {6, 6});
    }

    void logits() {
        CHECK_GRADIENT(chosenLogits(in[0], {in[1], in[2]}, {4, 0, 4, 1}, {0, 0, 2, 1}), {3, 5}, {6, 5}, {6, 1});
        CHECK_GRADIENT(logSumExp(in[0], {in[1], {}}, 2, 9, {3, nn::noIndex, 8}), {3, 5}, {10, 5});
        CHECK_GRADIENT(crossEntropy(in[0], {in[1], in[2]}, {499, 0, 250}), {3, 4}, {500, 4}, {500, 1});
        CHECK_GRADIENT(logSumExp(in[0], {in[1], in[2]}, 0, 3), {301, 2}, {3, 2}, {3, 1});
    }

    void recurrence() {
        for (const size_t sequences : {1, 5}) {
            const auto from = [&](auto layer, const Inputs& in, size_t stateSize) {
                Vector state(stateSize * sequences, 0.3F);
                return layer(in[0], in[1], sequences, state);
            };
            CHECK_GRADIENT(from(nn::elman, in, 9), {4 * sequences, 9}, {9, 9});
            CHECK_GRADIENT(from([](auto&&... all) { return nn::lstm(all...); }, in, 18), {4 * sequences, 36}, {36, 9});
        }
    }

    void sentencesOfUnequalLengthInBothDirections() {
        for (const nn::Sequences& ends : {nn::Sequences{3, 8}, {1, 5, 7, 12, 14}}) {
            for (const auto direction : {nn::PackedSequence::Forward, nn::PackedSequence::Backward}) {
                const auto read = [&](const nn::Value& x, const nn::LstmWeights& weights) {
                    const nn::PackedSequence packing(ends, direction);
                    Vector state;
                    return packing.unpack(nn::lstm(packing.pack(x), weights, packing.steps(), state));
                };
                CHECK_GRADIENT(read(in[0], {in[1]}), {ends.back(), 20}, {20, 5});
                CHECK_GRADIENT(read(in[0], {in[1], in[2]}), {ends.back(), 28}, {28, 3}, {3, 7});
            }
        }
    }

    // Spread far enough apart that no small step passes a corner.
    void operationsWithCorners() {
        const auto apart = [](const nn::Value& x) {
            Vector offsets(x.size());
            for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = 2 * static_cast<float>(i * 5 % 7) - 7;
            return x + x.tape().constant(offsets, x.rows());
        };
        CHECK_GRADIENT(activate(nn::Activation::Relu, apart(in[0])), {3, 11});
        CHECK_GRADIENT(maxPool(apart(in[0]), {2, 3, 7}), {7, 3});
        CHECK_GRADIENT(maxPool(gather(in[0], {0, 0, 0}), {3}), {1, 4});
    }

    void mixesAndTagPaths() {
        const auto mixed = [](const Inputs& in) {
            const auto layer = [&](const Vector& values) { return in[0].tape().constant(values, 2); };
            return nn::scalarMix({layer({1, 2, -3, 0}), layer({0, -1, 1, 2}), layer({4, 1, 1, -2})}, in[0], in[1]);
        };
        CHECK_GRADIENT(mixed(in), {1, 3}, {1, 1});
        CHECK_GRADIENT(-2.5F * in[0], {2, 3});
        CHECK_GRADIENT(nn::crfLosses(in[0], in[1], {1, 5, 8}, {2, 0, nn::noIndex, nn::noIndex, 1, nn::noIndex, 3, 3}),
                       {8, 4}, {5, 5});
    }

    void attention() {
        CHECK_GRADIENT(nn::crossAttention(in[0], {2, 2, 7}, {in[1], in[2], {3, 4, 8}}), {7, 5}, {8, 5}, {8, 6});
        for (const nn::AttentionMask mask : {nn::AttentionMask{true}, {false}, {true, 2}, {false, 3}}) {
            CHECK_GRADIENT(nn::attention(in[0], in[1], in[2], {9, 10, 16}, {3, mask}), {16, 12}, {16, 12}, {16, 12});
            CHECK_GRADIENT(nn::attention(in[0], in[1], in[2], {53}, {2, mask, in[3]}), {53, 4}, {53, 4}, {53, 4},
                           {2, 7});
            CHECK_GRADIENT(nn::attention(in[0], in[1], in[2], {9, 16}, {6, mask}), {16, 12}, {16, 4}, {16, 4});
            CHECK_GRADIENT(nn::attention(in[0], in[1], in[2], {101, 110}, {1, mask}), {110, 4}, {110, 4}, {110, 4});
            CHECK_GRADIENT(nn::attention(in[0], in[1], in[2], {5, 58}, {2, mask, {}, 0.4F}), {58, 4}, {58, 4}, {58, 4});
        }
    }

    void attentionDropoutDropsWeightsOnlyInTraining() {
        // With equal scores and one-hot values, each output is one attention weight.
        constexpr size_t tokens = 200;
        const nn::Parameters none;
        nn::Gradients gradients(none);
        const auto weightsOn = [&](nn::Tape&& tape) {
            const nn::Value zeros = tape.zeros(tokens, tokens);
            const nn::Value identity = tape.zeros(tokens, tokens);
            for (size_t i = 0; i < tokens; ++i) identity.row(i)[i] = 1;
            const nn::Value z = nn::attention(zeros, zeros, identity, {tokens}, {.heads = 1, .dropout = 0.25F});
            return Vector(z.values().begin(), z.values().end());
        };
        const Vector dropped = weightsOn(nn::Tape(none, gradients));
        CHECK_NEAR(std::ranges::count(dropped, 0.0F), tokens * tokens / 4.0, 400);
        CHECK_NEAR(std::ranges::max(dropped), 1 / 0.75 / tokens, 1e-7);
        CHECK_NEAR(std::ranges::min(weightsOn(nn::Tape(none))), 1.0 / tokens, 1e-7);
    }

    void dropoutKeepsTheMeanAndRestsOutsideTraining() {
        nn::Parameters parameters;
        const nn::Parameter ones = parameters.declareVector("ones", 100000, 1);
        parameters.initialise(Random(1));
        nn::Gradients gradients(parameters);
        nn::Tape training(parameters, gradients);
        const nn::Value dropped = dropout(training(ones), 0.3F);
        CHECK_NEAR(std::ranges::count(dropped.values(), 0.0F), 30000, 500);
        CHECK_NEAR(std::accumulate(dropped.data(), dropped.row(1), 0.0), 100000, 800);
        nn::Tape resting(parameters);
        QCOMPARE(std::ranges::count(dropout(resting(ones), 0.3F).values(), 1.0F), 100000);
    }
};

LEXISCOPE_SUITE(GradientsTest)

}  // namespace lexiscope::test

#include "gradients_test.moc"

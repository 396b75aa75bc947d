#include "core/nn/shapes.h"

#include "core/nn/attention.h"
#include "core/nn/crf.h"
#include "core/nn/logits.h"
#include "core/nn/recurrence.h"
#include "core/nn/regularisers.h"
#include "core/nn/scalar_mix.h"
#include "core/platform/memory.h"
#include "tests/support/suite.h"

extern "C" [[gnu::weak]] int __asan_address_is_poisoned(const volatile void*);  // NOLINT: AddressSanitizer's own name.

namespace lexiscope::test {

class ShapesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aMismatchNamesTheOperationAndBothShapes() {
        const nn::Parameters none;
        nn::Tape tape(none);
        const auto m = [&](size_t rows, size_t columns) { return tape.zeros(rows, columns); };
        const nn::Value x = m(3, 4);
        Vector state;
        Vector staleState(5);
        nn::KvCache::Layer cache{2, Vector(12), Vector(12)};
        tape.hooks["resid_pre"] = [&](size_t, const nn::Value&) { return m(1, 4); };
        const std::vector<std::pair<std::string, std::function<void()>>> cases{
            {"add: the shapes (3, 4) and (4, 3)", [&] { x + m(4, 3); }},
            {"subtract: the shapes (3, 4) and (3, 5)", [&] { x - m(3, 5); }},
            {"elementwise product: the shapes (3, 4) and (2, 4)", [&] { x* m(2, 4); }},
            {"linear: the shapes (3, 4) and (6, 5)", [&] { linear(x, m(6, 5)); }},
            {"linear: the shapes (6, 4) and (1, 5)", [&] { linear(x, m(6, 4), m(1, 5)); }},
            {"layerNorm: the shapes (3, 4) and (1, 3)", [&] { layerNorm(x, m(1, 3), m(1, 4), 1); }},
            {"layerNorm: the shapes (3, 4) and (1, 5)", [&] { layerNorm(x, m(1, 4), m(1, 5), 1); }},
            {"gather: the shapes (3, 1) and (1, 2)",
             [&] {
                 gather(x, {0, 1, 2}, 2);
             }},
            {"scatter: the shapes (3, 4) and (2, 1)",
             [&] {
                 scatter(x, {0, 1}, 5);
             }},
            {"scatter: row 5 lies outside the shape (5, 4)",
             [&] {
                 scatter(x, {0, 1, 5}, 5);
             }},
            {"sliceColumns: the shapes (3, 4) and (3, 5)", [&] { sliceColumns(x, 2, 3); }},
            {"concatColumns: the shapes (3, 4) and (2, 4)", [&] { concatColumns(x, m(2, 4)); }},
            {"concatRows: the shapes (3, 4) and (3, 2)", [&] { concatRows(x, m(3, 2)); }},
            {"maxPool: the shapes (3, 4) and (5, 1)",
             [&] {
                 maxPool(x, {2, 5});
             }},
            {"straightThrough: the shapes (3, 4) and (3, 1)", [&] { straightThrough(x, m(3, 1)); }},
            {"lockedDropout: the shapes (3, 4) and (2, 1)",
             [&] {
                 lockedDropout(x, 0.5F, {0, 1});
             }},
            {"rowDropout: the shapes (3, 4) and (2, 1)",
             [&] {
                 rowDropout(x, 0.5F, {0, 1});
             }},
            {"scalarMix: the shapes (3, 4) and (3, 5)",
             [&] {
                 nn::scalarMix({x, m(3, 5)}, m(1, 2), m(1, 1));
             }},
            {"scalarMix: the shapes (1, 3) and (1, 2)",
             [&] {
                 nn::scalarMix({x, x}, m(1, 3), m(1, 1));
             }},
            {"crossEntropy: the shapes (3, 4) and (9, 5)",
             [&] {
                 crossEntropy(x, {m(9, 5)}, {0, 1, 2});
             }},
            {"crossEntropy: the shapes (9, 4) and (8, 1)",
             [&] {
                 crossEntropy(x, {m(9, 4), m(8, 1)}, {0, 1, 2});
             }},
            {"crossEntropy: the shapes (3, 4) and (2, 1)",
             [&] {
                 crossEntropy(x, {m(9, 4)}, {0, 1});
             }},
            {"chosenLogits: row 9 lies outside the shape (9, 4)",
             [&] {
                 chosenLogits(x, {m(9, 4)}, {0, 1, 9});
             }},
            {"logSumExp: the shapes (9, 4) and (10, 4)", [&] { logSumExp(x, {m(9, 4)}, 0, 10); }},
            {"spanCrossEntropy: the shapes (1, 4) and (2, 1)",
             [&] {
                 spanCrossEntropy(x, {3}, {0, 1});
             }},
            {"crfLosses: the shapes (3, 4) and (4, 4)",
             [&] {
                 crfLosses(x, m(4, 4), {3}, {0, 0, 0});
             }},
            {"viterbi: the shapes (3, 4) and (4, 1)", [&] { viterbi(x, m(5, 5), {4}); }},
            {"tagMarginals: the shapes (3, 4) and (5, 4)", [&] { tagMarginals(x, m(5, 4), {3}); }},
            {"elman: the shapes (3, 4) and (5, 5)", [&] { elman(x, m(5, 5), 1, state); }},
            {"elman: the shapes (1, 5) and (1, 4)", [&] { elman(x, m(4, 4), 1, staleState); }},
            {"lstm: the shapes (3, 4) and (8, 2)", [&] { lstm(x, m(8, 2), 1, state); }},
            {"lstm: the shapes (3, 4) and (2, 1)", [&] { lstm(x, m(4, 1), 2, state); }},
            {"attention: the shapes (3, 4) and (3, 2)", [&] { attention(x, x, m(3, 2), {3}, {1}); }},
            {"attention: the shapes (3, 4) and (7, 1)",
             [&] {
                 attention(x, x, x, {3, 7}, {1});
             }},
            {"attention: the shapes (3, 4) and (3, 1)", [&] { attention(x, x, x, {3}, {3}); }},
            {"attention: the shapes (2, 2) and (1, 9)",
             [&] {
                 attention(x, x, x, {3}, {2, {}, m(1, 9)});
             }},
            {"attention: the shapes (3, 4) and (2, 6)",
             [&] { attention(x, x, x, {3}, {.heads = 1, .cache = &cache}); }},
            {"crossAttention: the shapes (3, 4) and (5, 3)",
             [&] {
                 crossAttention(x, {3}, {m(5, 3), m(5, 4), {5}});
             }},
            {"constant: the shapes (1, 5) and (2, 1)", [&] { tape.constant(staleState, 2); }},
            {"resid_pre: the shapes (3, 4) and (1, 4)", [&] { tape.hook("resid_pre", x); }},
        };
        for (const auto& [expected, operation] : cases) {
            std::string message = "no error";
            try {
                operation();
            } catch (const nn::ShapeError& error) {
                message = error.what();
            }
            QCOMPARE(qString(message.substr(0, expected.size())), qString(expected));
        }
    }

    void addressSanitizerSeesTheArena() {
        if (!platform::addressSanitizer) QSKIP("This needs the sanitize preset.");
        const nn::Parameters none;
        nn::Tape tape(none);
        nn::Value x = tape.zeros(3, 5);
        const nn::Value neighbour = tape.zeros(3, 5);
        const float* values = x.data();
        QCOMPARE(__asan_address_is_poisoned(values + 14), 0);
        QCOMPARE(__asan_address_is_poisoned(values + 15), 1);
        x = {};
        QCOMPARE(__asan_address_is_poisoned(values), 1);
        const Matrix matrix(2, 3);
        QCOMPARE(__asan_address_is_poisoned(matrix.data() + 6), 1);
    }
};

LEXISCOPE_SUITE(ShapesTest)

}  // namespace lexiscope::test

#include "shapes_test.moc"

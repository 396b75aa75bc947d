#include <array>
#include <bit>

#include "core/base/random.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/neural.h"
#include "core/kernels/packed.h"
#include "core/kernels/precision.h"
#include "core/kernels/products.h"
#include "core/math/matrix.h"
#include "core/models/words/word2vec/textbook.h"
#include "tests/support/suite.h"

namespace lexiscope::test {
namespace {

using word2vec::Architecture;

Vector randomFloats(size_t count, Random& random) {
    Vector values(count);
    for (float& value : values) value = random.uniform() - 0.5F;
    return values;
}

/// One window over two small tables.
struct OneWindow {
    static constexpr size_t stride = 32;
    static constexpr size_t rows = 50;

    OneWindow(uint32_t contexts, uint32_t targetCount, bool repeats) {
        Random random(contexts * 100 + targetCount);
        weights = randomFloats(2 * rows * stride, random);
        for (uint32_t i = 0; i <= contexts; ++i) words.push_back(repeats ? random.below(4) : i);
        for (uint32_t i = 0; i < targetCount; ++i)
            targets.push_back({repeats ? random.below(4) : i, i % 3 == 0 ? 1.0F : 0.0F});
        window = {0, contexts / 2, contexts + 1, 0, targetCount};
    }

    kernels::Loss step(Architecture architecture, bool fast, float rate) {
        const kernels::Tables tables{weights.data(), weights.data() + rows * stride, stride};
        const kernels::WindowBatch batch{words.data(), targets.data(), &window, 1, rate, 1};
        if (!fast)
            return word2vec::trainTextbook(architecture, tables, batch,
                                           [&](const kernels::Window&) { return std::span(targets); });
        Vector scratch(stride + kernels::rowAlignment + targets.size());
        return architecture == Architecture::SkipGram ? kernels::trainSkipGram(tables, batch)
                                                      : kernels::trainCbow(tables, batch, stride, scratch.data());
    }

    Vector weights;
    std::vector<uint32_t> words;
    std::vector<kernels::Target> targets;
    kernels::Window window{};
};

/// The length of the difference between two updates, as a share of the first.
double updateGap(const Vector& start, Vector first, Vector second) {
    addScaled(second, -1, first);
    addScaled(first, -1, start);
    return norm(second) / norm(first);
}

}  // namespace

class KernelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void productsOfEveryLayoutMatchThePlainSum() {
        Random random(5);
        for (int turn = 0; turn < 96; ++turn) {
            const size_t m = 1 + random.below(turn % 3 == 0 ? 4 : 60);
            const size_t n = 1 + random.below(turn % 11 == 0 ? 500 : 40);
            const size_t k = 1 + random.below(turn % 11 < 2 ? 600 : 40);
            const Vector left = randomFloats((m + 3) * (k + 3), random);
            const Vector right = randomFloats((n + 3) * (k + 3), random);
            const auto pack = [](const Vector& values, size_t rows, size_t columns, bool transposed) {
                return transposed ? kernels::View{values.data(), columns, rows, rows + 3}.transposed()
                                  : kernels::View{values.data(), rows, columns, columns + 3};
            };
            const kernels::View a = pack(left, m, k, (turn & 1) != 0);
            const kernels::View b = pack(right, k, n, (turn & 2) != 0);
            const Vector before = randomFloats(m * (n + 1), random);
            Vector out = before;
            const bool adds = (turn & 4) != 0;
            const kernels::Destination target{out.data(), n + 1, adds ? out.data() : before.data(), adds ? n + 1 : 0};
            std::vector<char> packed(kernels::packedBytes(kernels::Format::Float32, k, n));
            kernels::pack(b, kernels::Format::Float32, packed.data());
            (turn & 8) != 0
                ? kernels::matmulPacked(a, kernels::Packed{packed.data(), kernels::Format::Float32, k, n}, target)
                : kernels::matmul(a, b, target);
            for (size_t i = 0; i < m; ++i) {
                for (size_t j = 0; j < n; ++j) {
                    double plain = before[adds ? i * (n + 1) + j : j];
                    for (size_t step = 0; step < k; ++step) plain += *a.at(i, step) * *b.at(step, j);
                    CHECK_NEAR(out[i * (n + 1) + j], plain, 2e-5);
                }
                QCOMPARE(out[i * (n + 1) + n], before[i * (n + 1) + n]);
            }
        }
    }

    void aPackedMatrixOfEachFormatMultipliesAsItsUnpackedValuesDo() {
        using enum kernels::Format;
        Random random(5);
        for (size_t turn = 0; turn < 40; ++turn) {
            const kernels::Format format = std::array{Float32, Float16, Bfloat16, Int8}[turn % 4];
            const size_t m = 1 + random.below(turn < 8 ? 60 : 9);
            const size_t n = 1 + random.below(300);
            const size_t k = 1 + random.below(turn % 3 == 0 ? 300 : 20);
            // Whole multiples of 2⁻¹⁰ or 2⁻²⁴, below 2¹⁰ times that, are exact in float16.
            Vector right = randomFloats(k * n, random);
            for (size_t i = 0; i < right.size(); ++i)
                right[i] = std::ldexp(std::round(1000 * right[i]), i % 7 == 0 ? -24 : -10);
            std::vector<char> bytes(kernels::packedBytes(format, k, n));
            kernels::pack({right.data(), k, n}, format, bytes.data());
            const kernels::Packed packed{bytes.data(), format, k, n};
            Vector held(n * k);
            for (size_t j = 0; j < n; ++j) kernels::unpackColumn(packed, j, &held[j * k]);
            for (size_t i = 0; i < right.size(); ++i)
                CHECK_NEAR(held[i % n * k + i / n], right[i],
                           format == Int8       ? 1 / 254.0
                           : format == Bfloat16 ? std::abs(right[i]) / 256
                                                : 0);

            const Vector left = randomFloats(m * k, random);
            const Vector bias = randomFloats(n, random);
            Vector out(m * n);
            Vector plain(m * n);
            kernels::matmulPacked({left.data(), m, k}, packed, {out.data(), n, bias.data()});
            kernels::matmul({left.data(), m, k}, kernels::View{held.data(), n, k}.transposed(),
                            {plain.data(), n, bias.data()});
            for (size_t i = 0; i < out.size(); ++i) CHECK_NEAR(out[i], plain[i], 2e-5);
            Vector alone(n);
            kernels::matmulPacked({left.data(), 1, k}, packed, {alone.data(), n, bias.data()});
            QVERIFY(std::equal(alone.begin(), alone.end(), out.begin()));

            Vector back(m * k);
            kernels::matmulTransposed({out.data(), m, n}, packed, {back.data(), k});
            plain.resize(m * k);
            kernels::matmul({out.data(), m, n}, kernels::View{held.data(), n, k}, {plain.data(), k});
            for (size_t i = 0; i < back.size(); ++i) CHECK_NEAR(back[i], plain[i], 3e-4);
        }
    }

    void int16ProductsAreAsExactForSmallRowsAndColumnsAsForLargeOnes() {
        kernels::setMatmulPrecision(kernels::Precision::Int16);
        const auto exactAgain = qScopeGuard([] { kernels::setMatmulPrecision(kernels::Precision::Float32); });
        const auto sizeOf = [](size_t line) { return std::ldexp(1.0F, static_cast<int>(line % 7) * 8 - 30); };
        Random random(7);
        for (int turn = 0; turn < 20; ++turn) {
            const size_t m = 48 + random.below(turn % 5 == 0 ? 1500 : 30);
            const size_t n = 48 + random.below(turn % 5 == 1 ? 900 : 30);
            const size_t k = turn % 5 == 3 ? 512 : 48 + random.below(turn % 5 == 2 ? 1200 : 30);
            Vector left = randomFloats(m * k, random);
            Vector right = randomFloats(k * n, random);
            const auto a =
                (turn & 1) != 0 ? kernels::View{left.data(), k, m}.transposed() : kernels::View{left.data(), m, k};
            const auto b =
                (turn & 2) != 0 ? kernels::View{right.data(), n, k}.transposed() : kernels::View{right.data(), k, n};
            // Operands that all have the greatest magnitude give the largest sums, which must not overflow.
            for (Vector* operand : {&left, &right}) {
                if (k == 512) std::ranges::fill(*operand, 1.0F);
            }
            for (size_t i = 0; i < m * k; ++i) left[a.at(i / k, i % k) - a.data] *= sizeOf(i / k);
            for (size_t i = 0; i < k * n; ++i) right[b.at(i / n, i % n) - b.data] *= sizeOf(i % n);
            left[a.at(5, 9) - a.data] = NAN;
            Vector out(m * n);
            kernels::matmul(a, b, {out.data(), n});
            for (size_t cell = 0; cell < out.size(); cell += 1 + random.below(24)) {
                double plain = 0;
                for (size_t step = 0; step < k; ++step) plain += *a.at(cell / n, step) * *b.at(step, cell % n);
                QCOMPARE(std::isnan(out[cell]), cell / n == 5);
                if (cell / n != 5)
                    CHECK_NEAR((out[cell] - plain) / sizeOf(cell / n) / sizeOf(cell % n), 0, 6e-4 * std::sqrt(k));
            }
        }
    }

    void roundedProductsEqualPlainSumsOfRoundedOperands() {
        const auto operand = [](float value) {
            const auto bits = std::bit_cast<uint32_t>(value);
            return kernels::hasBfloat16() ? std::bit_cast<float>((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000)
                                          : value;
        };
        Random random(6);
        for (int turn = 0; turn < 16; ++turn) {
            const size_t m = 48 + random.below(turn % 5 == 0 ? 1500 : 30);
            const size_t n = 48 + random.below(turn % 5 == 1 ? 600 : 30);
            const size_t k = 48 + random.below(turn % 5 == 2 ? 1200 : 30);
            const Vector left = randomFloats(m * k, random);
            const Vector right = randomFloats(k * n, random);
            const auto a =
                (turn & 1) != 0 ? kernels::View{left.data(), k, m}.transposed() : kernels::View{left.data(), m, k};
            const auto b =
                (turn & 2) != 0 ? kernels::View{right.data(), n, k}.transposed() : kernels::View{right.data(), k, n};
            Vector out(m * n, 1);
            kernels::setMatmulPrecision(kernels::Precision::Bfloat16);
            kernels::matmul(a, b, kernels::Destination::adding(out.data(), n));
            kernels::setMatmulPrecision(kernels::Precision::Float32);
            for (size_t cell = 0; cell < out.size(); cell += 1 + random.below(12)) {
                double plain = 1;
                for (size_t step = 0; step < k; ++step)
                    plain += operand(*a.at(cell / n, step)) * operand(*b.at(step, cell % n));
                CHECK_NEAR(out[cell], plain, 3e-5);
            }
        }
    }

    void elementWiseFunctionsMatchTheirDefinitions() {
        Vector x;
        for (int i = 0; i < 37; ++i) x.push_back(static_cast<float>(std::pow(i - 18, 3) / 50));
        const auto apply = [&](kernels::Activation kind) {
            Vector y(x.size());
            kernels::activate(kind, x.data(), y.data(), x.size());
            return y;
        };
        using enum kernels::Activation;
        Vector powers = x;
        const auto [shift, sum] = kernels::exponentiate(powers.data(), 0.01F, x.size());
        double total = 0;
        for (size_t i = 0; i < x.size(); ++i) {
            const double v = x[i];
            CHECK_NEAR(apply(Tanh)[i], std::tanh(v), 1e-6);
            CHECK_NEAR(apply(Sigmoid)[i], 1 / (1 + std::exp(-v)), 1e-6);
            CHECK_NEAR(apply(Softplus)[i], std::log1p(std::exp(v)), 1e-5);
            CHECK_NEAR(apply(Gelu)[i], v / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (v + 0.044715 * v * v * v))), 1e-5);
            CHECK_NEAR(powers[i], std::exp(v / 100 - shift), 1e-6);
            total += std::exp(v / 100);
        }
        CHECK_NEAR(shift + std::log(sum), std::log(total), 1e-6);
    }

    void theWidestAllowedInstructionsAreInUse() {
        qInfo("%s", kernels::instructionSet().c_str());
        const int cap = qEnvironmentVariable("LEXISCOPE_KERNEL_LEVEL", "2").toInt();
        QVERIFY(kernels::level() <= cap);
#if defined(__x86_64__)
        const int offered = __builtin_cpu_supports("avx512vl") ? 2 : __builtin_cpu_supports("avx2") ? 1 : 0;
        QCOMPARE(kernels::level(), std::min(cap, offered));
#elif defined(__aarch64__)
        CHECK_MENTIONS(kernels::instructionSet(), "NEON");
#endif
    }

    void integerDotProductsAreExact() {
        Random random(9);
        for (const size_t size : {1, 15, 64, 100, 320}) {
            std::vector<int16_t> query(size);
            std::vector<int8_t> rows(3 * size);
            for (int16_t& value : query) value = static_cast<int16_t>(static_cast<int>(random.below(64001)) - 32000);
            for (int8_t& value : rows) value = static_cast<int8_t>(static_cast<int>(random.below(255)) - 127);
            query.front() = 32000;
            query.back() = -32000;
            std::array<float, 3> out{};
            kernels::dotByteRows(query.data(), rows.data(), out.size(), size, out.data());
            for (size_t row = 0; row < out.size(); ++row) {
                int64_t plain = 0;
                for (size_t i = 0; i < size; ++i) plain += int64_t{query[i]} * rows[row * size + i];
                QVERIFY(out[row] == static_cast<float>(plain));
            }
        }
    }

    void productsEqualPlainSums() {
        Random random(1);
        for (const size_t size : {1, 3, 16, 37, 100}) {
            const Vector a = randomFloats(5 * size, random);
            const Vector b = randomFloats(7 * size, random);
            std::vector<int8_t> bytes;
            for (const float value : b) bytes.push_back(static_cast<int8_t>(250 * value));
            std::vector<int16_t> shorts;
            for (const float value : a) shorts.push_back(static_cast<int16_t>(2000 * value));
            Vector product(50);
            Vector byteProduct(7);
            kernels::matmul({a.data(), 5, size}, kernels::View{b.data(), 7, size}.transposed(), {product.data(), 10});
            for (size_t i = 0; i < 5; ++i) {
                kernels::dotByteRows(&shorts[i * size], bytes.data(), 7, size, byteProduct.data());
                for (size_t j = 0; j < 7; ++j) {
                    double plain = 0;
                    double plainBytes = 0;
                    for (size_t k = 0; k < size; ++k) {
                        plain += a[i * size + k] * b[j * size + k];
                        plainBytes += shorts[i * size + k] * bytes[j * size + k];
                    }
                    CHECK_NEAR(product[i * 10 + j], plain, 1e-5);
                    CHECK_NEAR(kernels::dot(&a[i * size], &b[j * size], size), plain, 1e-5);
                    CHECK_NEAR(byteProduct[j], plainBytes, 0);
                }
            }
        }
    }

    void theTextbookStepIsTheGradientOfItsLoss() {
        for (const Architecture architecture : {Architecture::SkipGram, Architecture::Cbow}) {
            const uint32_t contexts = architecture == Architecture::SkipGram ? 1 : 3;
            const OneWindow start(contexts, 4, false);
            OneWindow stepped = start;
            stepped.step(architecture, false, 1);
            for (size_t i = 0; i < start.weights.size(); i += 5) {
                const auto lossAt = [&](float shift) {
                    OneWindow moved = start;
                    moved.weights[i] += shift;
                    return moved.step(architecture, false, 0).total;
                };
                // CBOW gives each context word the whole gradient of their mean.
                const double share = i < OneWindow::rows * OneWindow::stride ? contexts : 1;
                CHECK_NEAR(start.weights[i] - stepped.weights[i], share * (lossAt(0.01F) - lossAt(-0.01F)) / 0.02,
                           2e-4);
            }
        }
    }

    void oneFastPredictionEqualsTheTextbook() {
        for (const Architecture architecture : {Architecture::SkipGram, Architecture::Cbow}) {
            for (uint32_t targets = 1; targets <= 4; ++targets) {
                const OneWindow start(architecture == Architecture::SkipGram ? 1 : 40, targets, false);
                OneWindow slow = start;
                OneWindow fast = start;
                CHECK_NEAR(fast.step(architecture, true, 0.5).total, slow.step(architecture, false, 0.5).total, 1e-5);
                CHECK_NEAR(updateGap(start.weights, slow.weights, fast.weights), 0, 1e-5);
            }
        }
    }

    void cbowEqualsTheTextbookAtAnyWidth() {
        for (const size_t dimension : {2, 50, 100, 105, 300}) {
            const size_t stride = (dimension + 15) / 16 * 16;
            Random random(dimension);
            Vector start = randomFloats(24 * stride, random);
            for (size_t i = 0; i < start.size(); ++i) start[i] *= i % stride < dimension ? 0.3F : 0;
            const Vector offsets = randomFloats(12, random);
            const std::vector<uint32_t> words{0, 1, 2, 1, 3, 4};
            std::vector<kernels::Target> targets;
            for (uint32_t i = 0; i < 24; ++i) targets.push_back({i % 12, i % 5 == 0 ? 1.0F : 0.0F});
            const std::vector<kernels::Window> windows{
                {0, 0, 3, 0, 6}, {0, 2, 6, 6, 17}, {3, 4, 6, 17, 19}, {4, 5, 6, 19, 24}};
            const kernels::WindowBatch batch{words.data(), targets.data(), windows.data(), windows.size(), 0.1F, 1};
            const auto tablesIn = [&](Vector& all) {
                return kernels::Tables{all.data(), &all[12 * stride], stride, offsets.data()};
            };
            Vector slow = start;
            Vector fast = start;
            Vector scratch(stride + kernels::rowAlignment + 11);
            const kernels::Loss expected =
                word2vec::trainTextbook(Architecture::Cbow, tablesIn(slow), batch, [&](const kernels::Window& each) {
                    return std::span(targets).subspan(each.firstTarget, each.endTarget - each.firstTarget);
                });
            CHECK_NEAR(kernels::trainCbow(tablesIn(fast), batch, dimension, scratch.data()).total, expected.total,
                       1e-4);
            CHECK_NEAR(updateGap(start, slow, fast), 0, 1e-4);
        }
    }

    // Updating pairs together differs from updating them in turn only by terms in the square of the rate.
    void aFastWindowEqualsTheTextbookToFirstOrder() {
        for (const Architecture architecture : {Architecture::SkipGram, Architecture::Cbow}) {
            for (const uint32_t contexts : {1, 2, 5, 10, 33, 45}) {
                for (uint32_t targets = 1; targets <= 19; ++targets) {
                    const OneWindow start(contexts, targets, targets % 2 == 0);
                    OneWindow slow = start;
                    OneWindow fast = start;
                    const kernels::Loss expected = slow.step(architecture, false, 0);
                    const kernels::Loss loss = fast.step(architecture, true, 0);
                    QCOMPARE(loss.predictions, expected.predictions);
                    CHECK_NEAR(loss.total / expected.total, 1, 1e-5);
                    slow.step(architecture, false, 2e-4F);
                    fast.step(architecture, true, 2e-4F);
                    CHECK_NEAR(updateGap(start.weights, slow.weights, fast.weights), 0, 0.02);
                }
            }
        }
    }
};

LEXISCOPE_SUITE(KernelsTest)

}  // namespace lexiscope::test

#include "kernels_test.moc"

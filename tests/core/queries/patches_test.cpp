#include <numeric>

#include "core/base/random.h"
#include "core/queries/attention/patch_attention.h"
#include "tests/support/suite.h"

namespace lexiscope::test {
namespace {

/// Non-local means as its paper states it, for one pixel.
double meanByBruteForce(const Picture& noisy, const Settings& settings, int reach, size_t wanted, int x, int y) {
    const int width = static_cast<int>(noisy.width);
    const int height = static_cast<int>(noisy.height);
    const int radius = static_cast<int>(settings.count("patch") / 2);
    const auto level = [&](size_t plane, int column, int row) {
        const auto inside = [](int place, int size) {
            return place < 0 ? -place - 1 : place >= size ? 2 * size - 1 - place : place;
        };
        return double{noisy.at(plane, inside(column, width), inside(row, height))};
    };
    double sum = 0;
    double total = 0;
    for (int row = std::max(0, y - reach); row < std::min(height, y + reach + 1); ++row) {
        for (int column = std::max(0, x - reach); column < std::min(width, x + reach + 1); ++column) {
            double squares = 0;
            double count = 0;
            for (size_t plane = 0; plane < noisy.planes; ++plane) {
                for (int down = -radius; down <= radius; ++down) {
                    for (int right = -radius; right <= radius; ++right, ++count)
                        squares +=
                            std::pow(level(plane, x + right, y + down) - level(plane, column + right, row + down), 2);
                }
            }
            const double excess = std::max(0.0, squares / count - 2 * std::pow(settings.real("noise"), 2));
            const double weight = std::exp(-excess / std::pow(settings.real("temperature"), 2));
            sum += weight * level(wanted, column, row);
            total += weight;
        }
    }
    return sum / total;
}

}  // namespace

class PatchesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void attentionEqualsNonLocalMeans() {
        using Scope = PatchAttention::Scope;
        for (const auto& [planes, patch] : {std::pair<size_t, int>{1, 5}, {3, 3}, {1, 1}}) {
            Picture picture{19, 7, planes};
            Random random(planes);
            for (float& level : picture.levels) level = 100 + 40 * random.uniform();
            const Settings settings(patchDeclaration(), {{"patch", patch}, {"window", 7}, {"noise", 10}});
            const PatchAttention attention(picture, settings);
            for (const Scope scope : {Scope::Local, Scope::Global}) {
                const PatchAttention::Cleaned cleaned = attention.clean(scope);
                uint64_t pairs = 0;
                for (int pixel = 0; pixel < 19 * 7; ++pixel) {
                    const int x = pixel % 19;
                    const int y = pixel / 19;
                    const double mean =
                        meanByBruteForce(attention.noisy(), settings, scope == Scope::Local ? 3 : 99, planes - 1, x, y);
                    CHECK_NEAR(cleaned.picture.at(planes - 1, x, y), mean, 1e-3);
                    const Vector weights = attention.weightsFrom(x, y, scope);
                    CHECK_NEAR(std::inner_product(weights.begin(), weights.end(),
                                                  attention.noisy().levels.end() - 19L * 7, 0.0),
                               mean, 1e-3);
                    pairs += weights.size() - std::ranges::count(weights, 0.0F);
                }
                QCOMPARE(cleaned.pairs, pairs);
            }
        }
    }

    void theDrawnPictureGainsFiveDecibels() {
        const PatchAttention attention(drawnPicture(), Settings(patchDeclaration(), Json::object()));
        const double before = psnr(attention.original(), attention.noisy());
        CHECK_NEAR(before, 20 * std::log10(255.0 / 25), 0.1);
        QVERIFY(attention.clean(PatchAttention::Scope::Local).psnr > before + 5);
    }

    void aSinglePixelStaysAndAnEvenPatchIsRefused() {
        const PatchAttention dot({1, 1, 1, {7}}, Settings(patchDeclaration(), {{"noise", 0}, {"patch", 21}}));
        CHECK_EQUAL(dot.clean(PatchAttention::Scope::Global).picture.levels, std::vector{7.0});
        CHECK_REFUSED(dot.weightsFrom(1, 0, PatchAttention::Scope::Local), "no pixel 1,0");
        CHECK_REFUSED(PatchAttention(drawnPicture(), Settings(patchDeclaration(), {{"patch", 4}})), "odd", "3 or 5");
    }
};

LEXISCOPE_SUITE(PatchesTest)

}  // namespace lexiscope::test

#include "patches_test.moc"

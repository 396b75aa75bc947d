#include "core/queries/attention/patch_attention.h"

#include <atomic>
#include <cmath>

#include "core/base/stopwatch.h"
#include "core/base/strings.h"
#include "core/base/threads.h"
#include "core/kernels/neural.h"
#include "core/kernels/patches.h"

namespace lexiscope {
namespace {

Picture withMirroredMargin(const Picture& picture, size_t margin) {
    const auto mirrored = [margin](size_t position, size_t size) {
        const size_t turn = (position + (2 * size - 1) * margin) % (2 * size);
        return std::min(turn, 2 * size - 1 - turn);
    };
    Picture padded{picture.width + 2 * margin, picture.height + 2 * margin, picture.planes};
    for (size_t plane = 0; plane < padded.planes; ++plane) {
        for (size_t y = 0; y < padded.height; ++y) {
            for (size_t x = 0; x < padded.width; ++x)
                padded.at(plane, x, y) = picture.at(plane, mirrored(x, picture.width), mirrored(y, picture.height));
        }
    }
    return padded;
}

size_t oddSide(const Settings& settings, const std::string& name) {
    const size_t side = settings.count(name);
    if (side % 2 == 0)
        throw UsageError("--{} must be odd, so that it has a middle: try {} or {}.", name, side - 1, side + 1);
    return side;
}

}  // namespace

const Declaration& patchDeclaration() {
    static const Declaration declaration{
        Setting{"noise", "Noise σ", 25.0, "The standard deviation of the added noise, in intensity levels out of 255."}
            .atMost(255),
        Setting{"temperature", "Temperature", 15.0,
                "The softmax temperature, in intensity levels. A higher one gives more weight to dissimilar patches."}
            .between(0.1, 10000),
        Setting{"patch", "Patch", 5, "The side of a patch, in pixels."}.between(1, 21),
        Setting{"window", "Local window", 33, "The side of the local attention window, in pixels."}.between(1, 511),
        Setting{"seed", "Seed", 1, "The same seed gives the same noise."}.atMost(UINT32_MAX)};
    return declaration;
}

PatchAttention::PatchAttention(Picture original, const Settings& settings)
    : original_(std::move(original)),
      noisy_(withNoise(original_, settings.real("noise"), settings.count("seed"))),
      padded_(withMirroredMargin(noisy_, settings.count("patch") / 2)),
      patch_(oddSide(settings, "patch")),
      window_(oddSide(settings, "window")) {
    const auto compared = static_cast<double>(patch_ * patch_ * original_.planes);
    noiseOffset_ = static_cast<float>(2 * std::pow(settings.real("noise"), 2) * compared);
    scoreScale_ = static_cast<float>(1 / (std::pow(settings.real("temperature"), 2) * compared));
}

ptrdiff_t PatchAttention::radiusOf(Scope scope) const {
    return static_cast<ptrdiff_t>(scope == Scope::Local ? window_ / 2 : std::max(noisy_.width, noisy_.height));
}

Vector PatchAttention::weightsFrom(size_t x, size_t y, Scope scope) const {
    if (x >= noisy_.width || y >= noisy_.height)
        throw Error("There is no pixel {},{} in a picture of {} × {}. Both count from 0.", x, y, noisy_.width,
                    noisy_.height);
    const auto reach = static_cast<size_t>(radiusOf(scope));
    Vector weights(noisy_.width * noisy_.height);
    double total = 0;
    for (size_t top = y - std::min(y, reach); top < std::min(noisy_.height, y + reach + 1); ++top) {
        for (size_t left = x - std::min(x, reach); left < std::min(noisy_.width, x + reach + 1); ++left) {
            float squares = 0;
            for (size_t line = 0; line < patch_ * noisy_.planes; ++line) {
                for (size_t i = 0, plane = line / patch_, down = line % patch_; i < patch_; ++i) {
                    const float difference =
                        padded_.at(plane, x + i, y + down) - padded_.at(plane, left + i, top + down);
                    squares += difference * difference;
                }
            }
            total += weights[top * noisy_.width + left] =
                std::exp(-scoreScale_ * std::max(0.0F, squares - noiseOffset_));
        }
    }
    kernels::scale(weights.data(), static_cast<float>(1 / total), weights.size());
    return weights;
}

PatchAttention::Cleaned PatchAttention::clean(Scope scope, const Progress& progress) const {
    const Stopwatch watch;
    const auto width = static_cast<ptrdiff_t>(noisy_.width);
    const ptrdiff_t across = std::min(radiusOf(scope), width - 1);
    const size_t downs = std::min<size_t>(radiusOf(scope) + 1, noisy_.height);
    const int threads = availableThreads();
    std::vector<Picture> sums(threads, Picture{padded_.width, padded_.height, padded_.planes + 1});
    std::atomic<uint64_t> pairs = noisy_.width * noisy_.height;
    // All pairs of patches at the same offset are compared together. The score is symmetric, so it is used twice.
    for (size_t down = 0; down < downs; ++down) {
        progress.step("Comparing patches", 1 - std::pow(1 - static_cast<double>(down) / static_cast<double>(downs), 2));
        parallelFor(threads, 1, [&](size_t share, size_t) {
            const auto thread = static_cast<ptrdiff_t>(share);
            Vector scratch((patch_ + 1) * padded_.width);
            for (ptrdiff_t right = (down == 0 ? 1 : -across) + thread; right <= across; right += threads) {
                const size_t here = std::max<ptrdiff_t>(0, -right);
                const kernels::PatchPairs some{padded_.levels.data(),
                                               padded_.planes,
                                               padded_.width * padded_.height,
                                               padded_.width,
                                               patch_,
                                               here,
                                               here + right + down * padded_.width,
                                               noisy_.height - down,
                                               static_cast<size_t>(width - std::abs(right)),
                                               noiseOffset_,
                                               scoreScale_};
                kernels::addPatchPairs(some, sums[thread].levels.data(), scratch.data());
                pairs += 2 * some.rows * some.columns;
            }
        });
    }
    for (size_t i = 1; i < sums.size(); ++i)
        kernels::addScaled(sums[0].levels.data(), 1, sums[i].levels.data(), sums[0].levels.size());

    Picture result = noisy_;
    for (size_t plane = 0, margin = patch_ / 2; plane < result.planes; ++plane) {
        for (size_t y = 0; y < result.height; ++y) {
            // A pixel's weight on itself is 1.
            for (size_t x = 0; x < result.width; ++x)
                result.at(plane, x, y) = (noisy_.at(plane, x, y) + sums[0].at(plane, x + margin, y + margin)) /
                                         (1 + sums[0].at(result.planes, x + margin, y + margin));
        }
    }
    const double quality = psnr(original_, result);
    return {scope, std::move(result), quality, pairs, watch.seconds()};
}

Table PatchAttention::table(const std::vector<Cleaned>& results) const {
    const double before = psnr(original_, noisy_);
    const Cell none = Cell::figure("");
    Table table{{"Attention", "PSNR in dB", "Gain", "Pairs compared", "Seconds"},
                {{"None", Cell::real(before, 2), none, none, none}}};
    for (const Cleaned& each : results) {
        table.rows.push_back({each.scope == Scope::Global ? "Global" : fmt::format("Local, {0} × {0}", window_),
                              Cell::real(each.psnr, 2),
                              std::isfinite(before) ? Cell::real(each.psnr - before, 2) : none,
                              Cell::integer(each.pairs), Cell::real(each.seconds, 2)});
    }
    return table;
}

}  // namespace lexiscope

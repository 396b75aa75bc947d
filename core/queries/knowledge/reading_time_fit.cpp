#include "core/queries/knowledge/reading_time_fit.h"

#include <array>
#include <cmath>

#include "core/base/strings.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

/// Returns the word's length in characters and log₂ of its count plus one. Punctuation around it is not looked up.
std::array<double, 2> lengthAndFrequency(const std::string& word, const IndexedCorpus& counted) {
    std::optional<uint64_t> rarest;
    for (const std::string& token : tokensOf(word, counted.settings)) {
        const auto type = counted.text.types.words.find(token);
        if (hasWordCharacter(token))
            rarest = std::min(rarest.value_or(UINT64_MAX), type ? counted.text.types.counts[*type] : 0);
    }
    return {static_cast<double>(characterCount(word)), std::log2(static_cast<double>(rarest.value_or(0) + 1))};
}

}  // namespace

ReadingTimeFit::ReadingTimeFit(const std::vector<TimedText>& texts,
                               const std::vector<std::vector<WordSurprisal>>& words, const IndexedCorpus& counted) {
    std::vector<std::vector<double>> rows;
    std::vector<double> times;
    std::vector<Bin> observed;
    const auto usable = [](const WordSurprisal& word) { return std::isfinite(word.bits) && !word.unknown; };
    for (size_t text = 0; text < texts.size(); ++text) {
        total += words[text].size();
        for (size_t i = 1; i < words[text].size(); ++i) {
            const WordSurprisal& word = words[text][i];
            const WordSurprisal& before = words[text][i - 1];
            if (!usable(word) || !usable(before) || std::isnan(texts[text].milliseconds[i])) continue;
            const auto [length, frequency] = lengthAndFrequency(word.word, counted);
            const auto [lengthBefore, frequencyBefore] = lengthAndFrequency(before.word, counted);
            rows.push_back({length, frequency, lengthBefore, frequencyBefore, word.bits, before.bits});
            observed.push_back({word.bits, times.emplace_back(texts[text].milliseconds[i])});
        }
    }
    constexpr size_t binCount = 10;
    used = rows.size();
    if (used < 3 * binCount)
        throw Error("Only {} have a reading time and a surprisal. A fit needs {}.", countOf(used, "known word"),
                    3 * binCount);
    const LinearFit full(rows, times);
    for (std::vector<double>& row : rows) row.resize(4);
    baselineRSquared = LinearFit(rows, times).rSquared;
    rSquared = full.rSquared;
    perBit = full.slopes[4];
    perBitError = full.errors[4];
    spillover = full.slopes[5];

    std::ranges::stable_sort(observed, {}, &Bin::bits);
    for (size_t bin = 0; bin < binCount; ++bin) {
        const auto own = std::span(observed).first(used * (bin + 1) / binCount).subspan(used * bin / binCount);
        Bin& mean = bins.emplace_back();
        for (const Bin& each : own) {
            mean.bits += each.bits / static_cast<double>(own.size());
            mean.milliseconds += each.milliseconds / static_cast<double>(own.size());
        }
    }
}

Json ReadingTimeFit::json() const {
    return {{"words", used},
            {"left_out", total - used},
            {"r_squared_baseline", baselineRSquared},
            {"r_squared", rSquared},
            {"ms_per_bit", perBit},
            {"ms_per_bit_error", perBitError},
            {"spillover_ms_per_bit", spillover}};
}

Table ReadingTimeFit::table() const {
    return {{"Words", "R², length and frequency", "R², with surprisal", "ms per bit", "Standard error", "Spillover"},
            {{Cell::integer(used), Cell::real(baselineRSquared, 3), Cell::real(rSquared, 3), Cell::real(perBit, 2),
              Cell::real(perBitError, 2), Cell::real(spillover, 2)}}};
}

}  // namespace lexiscope

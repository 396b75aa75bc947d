#include "core/lessons/findings.h"

#include <algorithm>
#include <set>

#include "core/lessons/measures.h"
#include "core/runs/run_report.h"
#include "core/runs/seed_twins.h"

namespace lexiscope {
namespace {

/// The tolerance allows for single-precision sums that were added in a different order.
bool areAlike(double a, double b) {
    return a == b || std::abs(a - b) <= 1e-4 * std::min(std::abs(a), std::abs(b)) + 1e-9;
}

double cachedFigure(ModelCache& cache, Workspace& workspace, const Measure& measure, const Run& run,
                    const Json& options, const Progress& progress) {
    const std::string key =
        "figure/" + contentHash(toText({LEXISCOPE_VERSION, measure.name, options, run.id, run.weights}));
    if (const Json kept = preference(workspace, key); kept.is_string() && measure.isKept)
        return parseNumber<double>(kept.get<std::string>()).value_or(NAN);
    const double figure = measure.take({cache, workspace, run, Settings(measure.options, options), progress});
    setPreference(workspace, key, fmt::format("{}", figure));  // It is stored as text because JSON has no infinity.
    return figure;
}

std::string basisOf(const std::vector<std::vector<Run>>& groups) {
    size_t fewest = SIZE_MAX;
    bool built = false;
    for (const std::vector<Run>& seeds : groups) {
        if (!seeds.empty() && (seeds.front().isStarter() || variesWithSeed(seeds.front())))
            fewest = std::min(fewest, seeds.size());
        built = built || (!seeds.empty() && !seeds.front().bases.empty());
    }
    if (fewest == SIZE_MAX) return "No training seed plays a part.";
    if (fewest == 1) return "One seed, so chance is not measured.";
    return fmt::format("Mean of {} seeds{} ± half their range.", fewest, built ? " of the last stage," : "");
}

std::string figureText(double value, int decimals) {
    if (std::isinf(value)) return value > 0 ? "∞" : "−∞";
    if (decimals > 6) return fmt::format("{:.2e}", value);
    if (const double unit = std::pow(10, -decimals); decimals < 0) value = std::round(value / unit) * unit;
    return (value < 0 ? "−" : "") + (decimals <= 0 ? withCommas(std::llround(std::min(1e18, std::abs(value))))
                                                   : fmt::format("{:.{}f}", std::abs(value), decimals));
}

}  // namespace

std::string verdictName(Verdict verdict) {
    constexpr std::array names{"holds", "does not hold at this size", "within seed noise", "not measured"};
    return names.at(static_cast<size_t>(verdict));
}

Verdict judge(Claim::Expect expect, const std::vector<Spread>& figures) {
    if (std::ranges::any_of(figures, [](const Spread& each) { return std::isnan(each.mean); }))
        return Verdict::NotMeasured;
    Verdict verdict = Verdict::Holds;
    for (size_t i = 1; i < figures.size(); ++i) {
        const Spread& low = figures[expect == Claim::Expect::Falling ? i : i - 1];
        const Spread& high = figures[expect == Claim::Expect::Falling ? i - 1 : i];
        const bool same = areAlike(low.least, high.least) && areAlike(low.most, high.most);
        const bool overlap = low.most >= high.least && high.most >= low.least;
        if (expect == Claim::Expect::Equal ? same : !same && low.most < high.least) continue;
        if (same || !overlap) return Verdict::DoesNotHold;
        verdict = Verdict::WithinNoise;
    }
    return verdict;
}

Finding::Finding(ModelCache& cache, const Preparation& preparation, Claim stated, const Progress& progress)
    : claim(std::move(stated)) {
    Workspace workspace(cache.workspace());
    std::vector<std::vector<Run>> groups;
    try {
        for (const Claim::Contender& contender : claim.contenders) {
            const Measure& measure = measureNamed(contender.measure);
            const std::vector<Run>& runs =
                groups.emplace_back(measure.needsRun ? preparation.seedsOf(contender.run) : std::vector<Run>(1));
            if (runs.empty() || (measure.needsRun && std::ranges::any_of(runs, &Run::isActive)))
                throw Error("{} has not been trained yet.", inQuotes(contender.run));
            std::vector<double> values;
            for (const Run& run : runs) {
                values.push_back(
                    cachedFigure(cache, workspace, measure, run, preparation.resolved(contender.options), progress));
                if (std::isnan(values.back()))
                    throw Error("The figure is undefined for {}.", inQuotes(contender.label));
            }
            figures.push_back(Spread::of(values));
            seeds.push_back(values.size());
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        figures.clear();
        basis = error.what();
        return;
    }
    verdict = judge(claim.expect, figures);
    basis = basisOf(groups);
    if (verdict != Verdict::Holds && !claim.cause.empty() && preparation.lesson().ownCorpusName.empty())
        basis += ' ' + claim.cause;
}

std::vector<std::string> Finding::figureTexts() const {
    const double scale = claim.percent ? 100 : 1;
    const auto textsWith = [&](int extra) {
        std::vector<std::string> texts;
        for (const Spread& figure : figures) {
            const double mean = scale * figure.mean;
            const double half = figure.range() > 0 ? scale * figure.range() / 2 : 0;
            const bool whole =
                !claim.percent && half == 0 &&
                (claim.expect == Claim::Expect::Equal ? areAlike(mean, std::round(mean)) : mean == std::round(mean));
            // Show three significant digits of the mean, or of half the range if that is larger.
            const double size = std::clamp(std::max(std::abs(mean), half), 1e-300, 1e300);
            const int digits = 2 - static_cast<int>(std::floor(std::log10(size)));
            const int decimals = whole ? 0 : extra + (claim.percent ? 1 : half > 0 ? digits : std::max(0, digits));
            const std::string range = half > 0 ? " ± " + figureText(half, decimals) : "";
            texts.push_back(figureText(mean, decimals) + range + (claim.percent ? "%" : ""));
        }
        return texts;
    };
    for (int extra = 0; extra < 3 && claim.expect != Claim::Expect::Equal; ++extra) {
        std::vector<std::string> texts = textsWith(extra);
        if (std::ranges::adjacent_find(texts) == texts.end()) return texts;
    }
    return textsWith(0);
}

std::string Finding::measured() const {
    std::vector<std::string> parts = figureTexts();
    for (size_t i = 0; i < parts.size(); ++i) parts[i] += " (" + claim.contenders[i].label + ')';
    return parts.empty() ? "" : fmt::format("{}: {}.", claim.figure, join(parts, ", "));
}

Json Finding::json() const {
    Json values = Json::array();
    const std::vector<std::string> texts = figureTexts();
    for (size_t i = 0; i < figures.size(); ++i) {
        values.push_back({{"label", claim.contenders[i].label},
                          {"mean", figures[i].mean},
                          {"least", figures[i].least},
                          {"most", figures[i].most},
                          {"seeds", seeds[i]},
                          {"text", texts[i]}});
    }
    return {{"claim", claim.says},
            {"verdict", verdictName(verdict)},
            {"figure", claim.figure},
            {"values", values},
            {"basis", basis}};
}

std::vector<std::optional<Finding>> findingsOf(ModelCache& cache, const Preparation& preparation,
                                               const Progress& progress) {
    const std::vector<LessonStep>& steps = preparation.lesson().steps;
    std::vector<std::optional<Finding>> findings(steps.size());
    for (size_t i = 0; i < steps.size(); ++i) {
        progress.step("Measuring the claims", static_cast<double>(i) / static_cast<double>(steps.size()));
        if (const auto& claim = steps[i].claim)
            findings[i].emplace(cache, preparation, *claim, Progress{.stopRequested = progress.stopRequested});
    }
    return findings;
}

std::vector<std::string> stepCaption(Workspace& workspace, const Preparation& preparation, const LessonStep& step) {
    std::vector<std::string> names = step.runs();
    std::vector<std::string> lines;
    std::set<std::string> seen;
    for (size_t i = 0; i < names.size(); ++i) {
        const std::vector<Run> seeds = preparation.seedsOf(names[i]);
        if (seeds.empty() || !seen.insert(names[i]).second) continue;
        const LessonRun* own = preparation.lesson().run(names[i]);
        lines.push_back((own != nullptr ? own->name : seeds.front().name) + ": " + recipeOf(workspace, seeds));
        if (own != nullptr) {
            for (const auto& [role, base] : own->bases) names.push_back(base);
        }
    }
    return lines;
}

}  // namespace lexiscope

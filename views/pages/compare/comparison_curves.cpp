#include "views/pages/compare/comparison_curves.h"

#include <QRegularExpression>
#include <cmath>
#include <numeric>

#include "core/store/run_groups.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

using Points = QList<QPointF>;
using LineStyle = CurveData::Style;

Points pointsOf(const std::vector<MetricPoint>& curve, const std::string& against) {
    Points points;
    for (const auto& [position, value] : curve) {
        points << QPointF(against == "tokens"    ? static_cast<double>(position.step)
                          : against == "seconds" ? position.seconds
                                                 : position.epoch,
                          value);
    }
    return points;
}

/// Returns a centred moving average. An exponential one would lag behind a falling curve.
Points smoothedPoints(const Points& raw) {
    Points result = raw;
    // Infinite points are counted separately, so that one does not spoil every later prefix sum.
    std::vector<long double> sums{0};
    std::vector<qsizetype> infinite{0};
    for (const QPointF point : raw) {
        sums.push_back(sums.back() + (std::isfinite(point.y()) ? point.y() : 0));
        infinite.push_back(infinite.back() + (std::isfinite(point.y()) ? 0 : 1));
    }
    for (qsizetype i = 0; i < raw.size(); ++i) {
        const qsizetype reach = std::min({i, raw.size() - 1 - i, 1 + raw.size() / 40});
        const auto within = [&](const auto& running) { return running[i + reach + 1] - running[i - reach]; };
        result[i].setY(within(infinite) > 0 ? INFINITY : static_cast<double>(within(sums) / (2 * reach + 1)));
    }
    return result;
}

double heightAt(const Points& curve, double x) {
    const auto after = std::ranges::lower_bound(curve, x, {}, &QPointF::x);
    if (after == curve.begin()) return curve.front().y();
    if (after == curve.end()) return curve.back().y();
    const QPointF before = *(after - 1);
    return std::lerp(before.y(), after->y(), (x - before.x()) / (after->x() - before.x()));
}

/// Returns the mean over seeds, up to the end of the shortest curve, and appends their range to `band`.
Points meanOf(const std::vector<Points>& seeds, CurveData::Band& band) {
    Points mean;
    for (const QPointF point : std::ranges::min(seeds, {}, [](const Points& each) { return each.back().x(); })) {
        std::vector<double> heights;
        heights.reserve(seeds.size());
        for (const Points& seed : seeds) heights.push_back(heightAt(seed, point.x()));
        mean << QPointF(point.x(), std::reduce(heights.begin(), heights.end()) / static_cast<double>(heights.size()));
        band.lower << QPointF(point.x(), std::ranges::min(heights));
        band.upper << QPointF(point.x(), std::ranges::max(heights));
    }
    return mean;
}

void addGroup(CurveData& data, const Comparison& comparison, const Comparison::Group& group, const std::string& name,
              const CurveChoices& choices) {
    const Comparison::Entry& first = group.seeds.front();
    const QColor colour = theme().runColour(first.run.colour);
    std::vector<Points> seeds;
    for (const Comparison::Entry& seed : group.seeds) {
        if (!seed.curve.empty()) seeds.push_back(pointsOf(seed.curve, choices.against));
    }
    if (seeds.empty()) return;
    const bool level =
        std::ranges::all_of(seeds, [](const Points& each) { return each.size() == 1; }) && !first.run.isActive();
    CurveData::Band band{colour, {}, {}};
    Points mean = meanOf(seeds, band);
    const QString label =
        qString(fmt::format("{}  {}", name, Cell::real(group.best(comparison.metric), comparison.decimals()).text));
    if (!level && (seeds.size() > 1 || choices.smoothed)) {
        for (const Points& seed : seeds) data.series.push_back({{}, colour, seed, LineStyle::Faint});
        if (seeds.size() > 1) data.bands.push_back(band);
    }
    const auto shown = [&](const Points& points) { return choices.smoothed ? smoothedPoints(points) : points; };
    if (!level && !first.training.empty())
        data.series.push_back({{}, colour, shown(pointsOf(first.training, choices.against)), LineStyle::Dashed});
    if (level) mean.back().setX(0);
    data.series.push_back({label, colour, shown(mean), level ? LineStyle::Level : LineStyle::Line});
    // A sample may be easier or harder than the whole text, so a dot shows the figure that other runs can be set
    // against.
    for (const Comparison::Entry& seed : group.seeds) {
        if (seed.whole)
            data.series.push_back({{}, colour, pointsOf({*seed.whole}, choices.against), LineStyle::Dotted});
    }
}

/// Plots each run's best value against the swept setting, with a line through the means over seeds. A run that is no
/// part of a sweep becomes a level line.
void addSweep(CurveData& data, const Comparison& comparison, const Comparison::Sweep& sweep) {
    const auto sweeps = std::ranges::count_if(sweep.lines, [](const auto& line) { return line.size() > 1; });
    std::vector<CurveData::Series> levels;
    for (const std::vector<const Comparison::Group*>& line : sweep.lines) {
        const Run& first = line.front()->seeds.front().run;
        const QColor colour = sweep.lines.size() == 1 ? theme().accent : theme().runColour(first.colour);
        Points means;
        CurveData::Band band{colour, {}, {}};
        for (const Comparison::Group* group : line) {
            const double x = line.size() > 1 ? group->seeds.front().run.settings.at(sweep.setting).get<double>() : 0;
            std::vector<Points> seeds;
            for (const Comparison::Entry& seed : group->seeds) {
                if (!seed.curve.empty()) seeds.push_back({{x, seed.best(comparison.metric).value}});
            }
            if (!seeds.empty()) means << meanOf(seeds, band);
        }
        if (means.empty()) continue;
        if (line.size() == 1) {
            levels.push_back({qString(fmt::format("{}  {}", line.front()->label,
                                                  Cell::real(means[0].y(), comparison.decimals()).text)),
                              colour, means, LineStyle::Level});
            continue;
        }
        for (const QPointF point : sweeps == 1 ? means : Points()) {
            if (std::isfinite(point.y())) data.notes.push_back({point, qString(Cell::significant(point.y(), 4).text)});
        }
        data.logX |= means.front().x() > 0 && means.back().x() >= 50 * means.front().x();
        if (band.lower != band.upper) data.bands.push_back(band);
        const QString name =
            qString(withoutSeed(first.name)).remove(QRegularExpression(qString(' ' + sweep.setting + R"(=\S+)")));
        data.series.push_back({sweep.lines.size() > 1 ? name : QString(), colour, means, LineStyle::Dotted});
    }
    data.xTitle = qString(sweep.setting);
    const double inside = data.series.empty() ? 0 : data.series.front().points.front().x();
    for (CurveData::Series& level : levels) data.series.emplace_back(std::move(level)).points[0].setX(inside);
}

}  // namespace

std::vector<CurveData> comparisonCurves(const Comparison& comparison, const CurveChoices& choices) {
    const auto swept = choices.against == "setting" ? comparison.sweptSetting() : std::nullopt;
    std::vector<CurveData> plots;
    for (size_t i = 0; i < comparison.panels.size(); ++i) {
        const Comparison::Panel& panel = comparison.panels[i];
        const bool byEpoch = choices.against != "tokens" && choices.against != "seconds";
        CurveData data{.title = qString((comparison.panels.size() > 1 ? Comparison::panelName(i) + " · " : "") +
                                        panel.groups.front().seeds.front().scale),
                       .xTitle = byEpoch ? "epoch" : qString(choices.against),
                       .yTitle = qString(comparison.metric).section('/', -1).replace('_', ' ') +
                                 (choices.logarithmic ? " (log)" : ""),
                       .logY = choices.logarithmic};
        if (swept) {
            addSweep(data, comparison, Comparison::sweepOf(panel, *swept));
        } else {
            Words names;
            for (const Comparison::Group& group : panel.groups) names.push_back(group.label);
            for (size_t index = 0; const std::string& name : whatDiffers(names))
                addGroup(data, comparison, panel.groups[index++], name, choices);
        }
        if (!data.series.empty()) plots.push_back(std::move(data));
    }
    return plots;
}

}  // namespace lexiscope

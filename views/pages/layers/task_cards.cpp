#include "views/pages/layers/task_cards.h"

#include <fmt/ranges.h>

#include <QPointF>
#include <algorithm>

#include "core/queries/tasks/mistakes.h"
#include "core/runs/command_line.h"
#include "views/theme/theme.h"

namespace lexiscope {

MixCard::MixCard(std::shared_ptr<ModelCache> cache, ShareBars* bars)
    : QueryCard("Learned layer weights", bars), cache_(std::move(cache)), bars_(bars) {
    addBelow(trial_);
    trial_->hide();
    connect(bars, &ShareBars::picked, this, [this](int row) { Q_EMIT chosen(ids_.at(row), {}); });
    connect(bars, &ShareBars::moved, this,
            [this](int row, const std::vector<double>& shares) { Q_EMIT chosen(ids_.at(row), shares); });
    connect(&scoring_, &Task::failed, this, [this](const QString& message) { showText(outcome_, message, "error"); });
}

void MixCard::present(const LayerReport& report, size_t current, const std::vector<double>& dragged) {
    const LayerReport::Entry& chosenEntry = report.entries.at(current);
    current_ = chosenEntry.seeds.front().id;
    ids_.clear();
    std::vector<ShareRow> rows;
    QStringList layers;
    for (const LayerReport::Entry& entry : report.entries) {
        if (entry.weights.empty()) continue;
        ids_.push_back(entry.seeds.front().id);
        ShareRow& row = rows.emplace_back(
            ShareRow{.name = qString(entry.name), .remark = qString(fmt::format("γ {:.2f}", entry.gamma.mean))});
        for (const Spread& weight : entry.weights) {
            row.shares.push_back(weight.mean);
            if (entry.seeds.size() > 1) row.spreads.push_back(weight.range() / 2);
            if (layers.size() < std::ssize(row.shares)) layers << qString(report.layerName(layers.size()));
        }
        if (&entry == &chosenEntry && !dragged.empty()) row = {row.name, dragged, {}, "yours", true};
    }
    trial_->setVisible(!dragged.empty());
    if (rows.empty()) return showMessage("No task here has learned a scalar mix.");
    showFigure();
    const bool seeds =
        std::ranges::any_of(report.entries, [](const LayerReport::Entry& entry) { return entry.seeds.size() > 1; });
    setCaption(QString("softmax(s), the model frozen%1%2")
                   .arg(seeds ? " · ± half the range of seeds" : "",
                        chosenEntry.seeds.front().isStarter() ? "" : " · drag a border"));
    setNote(dragged.empty() ? qString(report.weightFinding()) : QString());
    bars_->setRows(std::move(rows), layers, static_cast<int>(std::ranges::find(ids_, current_) - ids_.begin()));
    bars_->table = [table = report.weightTable()] { return table; };
    setDisplayed(Json::object());
    if (!dragged.empty()) scoreDragged(chosenEntry, dragged);
}

void MixCard::scoreDragged(const LayerReport::Entry& entry, const std::vector<double>& dragged) {
    const Run& run = entry.seeds.front();
    if (run.isStarter()) {
        scored_.clear();
        scoring_.cancel();
        return showText(outcome_,
                        "A starter comes without the data on which to score your weights. Train a probe to try them.",
                        "field");
    }
    const Request learned{{run}};
    const Request mixed{{run}, {}, {{"layer-weights", fmt::format("{:.4f}", fmt::join(dragged, ","))}}};
    const Signature& mistakes = signatureOf<Mistakes>();
    std::vector<std::string> lines = commands();
    lines.push_back(mistakes.command(cache_->workspace(), mixed));
    setCommands(std::move(lines));
    if (std::exchange(scored_, mistakes.key(mixed)) == mistakes.key(mixed)) return;
    if (outcome_->text().isEmpty()) showText(outcome_, "Scoring…");
    scoring_.start(
        [cache = cache_, mixed, learned](const Progress& progress) {
            const auto scoreOf = [&](Request request) {
                return answer<Mistakes>(*cache, request, progress)->diagnosis.score.value();
            };
            return std::pair(scoreOf(mixed), scoreOf(learned));
        },
        [this, kind = LayerReport::Entry{.metric = entry.metric}](std::pair<double, double> scores) {
            showText(outcome_,
                     qString(fmt::format(
                         "Your weights score {} on validation, and the learned ones {}. Nothing was trained again.",
                         kind.format(scores.first), kind.format(scores.second))),
                     "field");
        });
}

void AloneCard::present(const LayerReport& report, const LayerReport::Entry& entry) {
    setCaption(qString(entry.name));
    if (std::isnan(entry.score.mean))
        return showMessage(entry.seeds.front().isActive()
                               ? "Its first scores are on their way."
                               : "This run has no validation or test examples, so it has no score.");
    DotData dots{.baseline = entry.control("baseline"),
                 .baselineName = entry.metric == "pearson" ? "the mean" : "most frequent label",
                 .format = [kind = LayerReport::Entry{.metric = entry.metric}](double value) {
                     return qString(kind.format(value));
                 }};
    for (size_t layer = 0; entry.controls.contains(fmt::format("layer_{}", layer)); ++layer)
        dots.rows.push_back({qString(report.layerName(layer)),
                             {},
                             entry.control(fmt::format("layer_{}", layer)),
                             entry.control(fmt::format("untrained_layer_{}", layer))});
    for (size_t layer = 0; layer < dots.rows.size(); ++layer)
        dots.rows[layer].colour = theme().layerColour(layer, dots.rows.size());
    dots.rows.push_back({qString(entry.reading()), theme().accent, entry.score.mean, entry.control("untrained")});
    showFigure();
    setCaption(qString(fmt::format("{} · {} {}{}", entry.name, entry.role == "test" ? "test" : "validation",
                                   entry.metric == "f1"        ? "entity F1"
                                   : entry.metric == "pearson" ? "correlation"
                                                               : entry.metric,
                                   entry.controls.contains("untrained") ? " · hollow: untrained" : "")));
    setNote(qString(report.scoreFinding(entry)));
    dots_->setDots(std::move(dots));
    dots_->table = [table = report.scoreTable(entry)] { return table; };
}

void PathCard::present(const LayerReport& report, const LayerReport::Entry& entry, const Path& workspace) {
    if (entry.weights.empty()) {
        shown_ = {};
        return showMessage(qString(inQuotes(entry.name) + " has no scalar mix."));
    }
    showFigure();
    std::vector<std::string> lines;
    lines.reserve(entry.seeds.size());
    for (const Run& seed : entry.seeds) lines.push_back(commandLine(workspace, "curves", {shortId(seed)}));
    setCommands(std::move(lines));
    const Json inputs{entry.name, entry.seeds.back().id, entry.seeds.back().summary.epoch, theme().dark};
    if (std::exchange(shown_, inputs) == inputs) return;
    std::vector<CurveData> plots{{.xTitle = "epoch", .yTitle = "weight"}, {.xTitle = "epoch", .yTitle = "γ"}};
    Curves exported;
    const auto add = [&](CurveData& plot, const std::string& metric, const std::string& name, const QColor& colour) {
        for (size_t seed = entry.curves.size(); seed-- > 0;) {
            const std::vector<MetricPoint>& curve = exported[entry.seeds[seed].name + ' ' + name] =
                entry.curves[seed].at(metric);
            CurveData::Series& series =
                plot.series.emplace_back(CurveData::Series{.colour = colour, .style = CurveData::Style::Faint});
            for (const MetricPoint& point : curve) series.points << QPointF(point.position.epoch, point.value);
        }
        plot.series.back().label = qString(name);
        plot.series.back().style = CurveData::Style::Line;
    };
    for (size_t layer = 0; layer < entry.weights.size(); ++layer)
        add(plots[0], fmt::format("mix/layer_{}", layer), report.layerName(layer),
            theme().layerColour(layer, entry.weights.size()));
    add(plots[1], "mix/gamma", "γ", theme().accent);
    setCaption(qString(entry.name + " · they start equal" + (entry.seeds.size() > 1 ? " · faint: other seeds" : "")));
    panels_->setPanels(std::move(plots));
    panels_->table = [exported] { return metricsTable(exported); };
}

}  // namespace lexiscope

#include "core/store/metrics.h"

#include <algorithm>

#include "core/store/starters.h"

namespace lexiscope {

void appendMetrics(Workspace& workspace, const std::string& runId, const Curves& points) {
    workspace.database().transaction([&] {
        for (const auto& curve : points) {
            workspace.database().repeat(
                "INSERT OR REPLACE INTO metrics (run, name, step, epoch, seconds, value) VALUES (?, ?, ?, ?, ?, ?)",
                curve.second.size(), [&](size_t i) -> std::vector<Json> {
                    const auto& [position, value] = curve.second[i];
                    return {runId, curve.first, position.step, position.epoch, position.seconds, value};
                });
        }
    });
}

Curves loadMetrics(Workspace& workspace, const std::string& runId) {
    if (runId.starts_with(starterPrefix)) return starterRecord(runId).curves;
    Database& database = workspace.database();
    Curves curves;
    for (const Json& row : database.query("SELECT DISTINCT name FROM metrics WHERE run = ?", {runId})) {
        const std::vector<double> cells = database.numbers(
            "SELECT step, epoch, seconds, value FROM metrics WHERE run = ? AND name = ? AND value IS NOT NULL ORDER BY "
            "step",
            {runId, row.at("name")});
        if (cells.empty()) continue;
        std::vector<MetricPoint>& curve = curves[row.at("name")];
        curve.reserve(cells.size() / 4);
        for (size_t i = 0; i < cells.size(); i += 4)
            curve.push_back(
                {{static_cast<uint64_t>(std::max(0.0, cells[i])), cells[i + 1], cells[i + 2]}, cells[i + 3]});
    }
    return curves;
}

void dropMetricsAfter(Workspace& workspace, const std::string& runId, uint64_t step) {
    workspace.database().query("DELETE FROM metrics WHERE run = ? AND step > ?", {runId, step});
}

std::string curveOf(const Curves& curves, const std::string& metric) {
    if (!metric.starts_with("valid/")) return metric;
    const std::string sample = std::string(validationSamplePrefix) + metric.substr(metric.find('/') + 1);
    return curves.contains(sample) ? sample : metric;
}

bool lowerIsBetter(const std::string& metric) {
    return metric.ends_with("loss") || metric.ends_with("perplexity") || metric.ends_with("bits_per_byte");
}

bool isLayerDetail(const std::string& metric) {
    return metric.starts_with("mix/") || metric.find("/control/") != std::string::npos;
}

MetricPoint bestPoint(const std::string& metric, const std::vector<MetricPoint>& curve) {
    const auto [lowest, highest] = std::ranges::minmax(curve, {}, &MetricPoint::value);
    return lowerIsBetter(metric) ? lowest : highest;
}

Json summariseMetrics(const Curves& curves) {
    Json summary = Json::object();
    for (const auto& [name, curve] : curves) {
        const MetricPoint best = bestPoint(name, curve);
        summary[name] = {{"best", best.value}, {"best_step", best.position.step}, {"last", curve.back().value}};
    }
    return summary;
}

Table metricsTable(const Curves& curves) {
    Table table{{"Metric", "Step", "Epoch", "Seconds", "Value"}};
    for (const auto& [name, curve] : curves) {
        for (const auto& [position, value] : curve) {
            table.rows.push_back({name, Cell::integer(position.step), Cell::real(position.epoch, 2),
                                  Cell::real(position.seconds, 1), Cell::real(value, 4)});
        }
    }
    return table;
}

void storeResult(Workspace& workspace, const std::string& runId, const Json& request, const Json& value) {
    if (!workspace.isWritable() || runId.starts_with(starterPrefix)) return;
    workspace.database().query("INSERT OR REPLACE INTO results (run, request, value, created) VALUES (?, ?, ?, ?)",
                               {runId, request, value, timestamp()});
}

Json loadResults(Workspace& workspace, const std::string& runId) {
    if (runId.starts_with(starterPrefix)) return starterRecord(runId).results;
    Json results = Json::array();
    for (const Json& row :
         workspace.database().query("SELECT * FROM results WHERE run = ? ORDER BY created", {runId})) {
        results.push_back({{"request", jsonColumn(row, "request")}, {"value", jsonColumn(row, "value")}});
    }
    return results;
}

}  // namespace lexiscope

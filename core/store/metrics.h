#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/api/training.h"
#include "core/base/table.h"
#include "core/store/workspace.h"

namespace lexiscope {

struct MetricPoint {
    Position position;
    double value = 0;
};

/// A run's curves by name, such as "train/loss", each in the order of its steps.
using Curves = std::map<std::string, std::vector<MetricPoint>>;

void appendMetrics(Workspace& workspace, const std::string& runId, const Curves& points);
Curves loadMetrics(Workspace& workspace, const std::string& runId);
/// Forgets what a trainer reported after the snapshot from which the run goes on.
void dropMetricsAfter(Workspace& workspace, const std::string& runId, uint64_t step);

/// True of losses and perplexities.
bool lowerIsBetter(const std::string& metric);
/// True of layer weights and of a probe's controls, which are shown with its layers and not among its curves.
bool isLayerDetail(const std::string& metric);
MetricPoint bestPoint(const std::string& metric, const std::vector<MetricPoint>& curve);

/// Maps each name to {best, best_step, last}.
Json summariseMetrics(const Curves& curves);
Table metricsTable(const Curves& curves);

/// Keeps a score with its run. `request` says what was scored and how; scoring that again replaces it.
void storeResult(Workspace& workspace, const std::string& runId, const Json& request, const Json& value);
/// A list of {request, value}.
Json loadResults(Workspace& workspace, const std::string& runId);

}  // namespace lexiscope

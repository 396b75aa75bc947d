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
/// Deletes the metrics recorded after `step`, the step of the snapshot from which the run resumes.
void dropMetricsAfter(Workspace& workspace, const std::string& runId, uint64_t step);

/// A run with a long validation text records its curves as "valid-sample/…". Its "valid/…" metrics then have one point
/// each, for the whole text and the best snapshot, and only once the run has finished.
constexpr std::string_view validationSamplePrefix = "valid-sample/";
/// Returns the name of the curve that shows how a metric changed: that of the validation sample, or else `metric`.
std::string curveOf(const Curves& curves, const std::string& metric);

/// Returns true for losses, perplexities and bits per byte.
bool lowerIsBetter(const std::string& metric);
/// Returns true for scalar-mix weights and a probe's controls, which are shown by layer and not as curves.
bool isLayerDetail(const std::string& metric);
MetricPoint bestPoint(const std::string& metric, const std::vector<MetricPoint>& curve);

/// Maps each name to {best, best_step, last}.
Json summariseMetrics(const Curves& curves);
Table metricsTable(const Curves& curves);

/// Stores a score with its run. `request` says what was scored and how; an equal request replaces the score.
/// A starter model keeps only the scores that it came with.
void storeResult(Workspace& workspace, const std::string& runId, const Json& request, const Json& value);
/// Returns the stored scores as a list of {request, value}.
Json loadResults(Workspace& workspace, const std::string& runId);

}  // namespace lexiscope

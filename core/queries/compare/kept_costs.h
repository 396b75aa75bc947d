#pragma once

#include "core/queries/compare/layer_costs.h"
#include "core/store/workspace.h"

namespace lexiscope {

/// Timings never repeat, so the workspace keeps the last for each choice of costDeclaration's settings.
LayerCosts keptCosts(Workspace& workspace, const Json& given, const Progress& progress = {});
/// Measures them afresh, and keeps that.
LayerCosts renewCosts(Workspace& workspace, const Json& given, const Progress& progress = {});

}  // namespace lexiscope

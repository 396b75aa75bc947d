#pragma once

// What a published transformer takes, before it is imported or loaded.

#include <optional>

#include "core/base/footprint.h"
#include "core/base/progress.h"
#include "core/formats/safetensors.h"

namespace lexiscope {

/// Returns whether the path is "hf:OWNER/NAME", and not a file of that name.
bool isHubSource(const Path& path);

/// Returns what it takes to import a checkpoint or "hf:OWNER/NAME" into a workspace, or nothing for another kind of
/// file. It reads and downloads no weights.
std::optional<Footprint> importFootprint(const Path& workspace, const Path& source, const Progress& progress = {});

/// Returns what it takes to load a run's stored tensors, if they are those of a published transformer or of a run that
/// was tuned from one.
std::optional<Footprint> loadFootprint(const Tensors& stored, const std::string& name);

}  // namespace lexiscope

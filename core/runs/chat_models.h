#pragma once

#include "core/store/runs.h"

namespace lexiscope {

/// Whether a run was imported with a chat template, or adapts one that was. It reads only the tokeniser's rules, and
/// each file only once, so the window may ask about every run.
bool hasChatTemplate(const Path& workspace, const Run& run);

/// Returns the run among `others` that an instruction-tuned run was most likely tuned from: one with the same network
/// but no chat template, and among those the one whose name begins most alike.
std::optional<Run> likelyBaseModel(const Path& workspace, const Run& run, const std::vector<Run>& others);

}  // namespace lexiscope

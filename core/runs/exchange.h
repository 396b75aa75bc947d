#pragma once

#include <memory>
#include <string>

#include "core/base/progress.h"
#include "core/base/settings.h"
#include "core/store/runs.h"

namespace lexiscope {

/// The settings that importRun takes.
const Declaration& importDeclaration();

/// False for a checkpoint or an ELMo, to which they do not apply.
bool takesImportSettings(const Path& path);

/// Adds another tool's vectors, ARPA model, ELMo or checkpoint as a finished run. The path may be "hf:OWNER/NAME". If
/// it is refused, nothing is added.
Run importRun(Workspace& workspace, const Path& path, const std::string& name = {}, const Json& given = Json::object(),
              const Progress& progress = {});

/// The formats in which the run can be exported; with no run, all there are.
std::vector<std::string> exportFormats(const Run* run = nullptr);

/// Whether an export for transformers would replace a model in that folder, other than one of this run.
bool holdsOtherModel(const Path& folder, const Run& run);

/// Throws if it would replace another model, unless `replace` is set.
Warnings exportModel(Workspace& workspace, const Run& run, const std::string& format, const Path& path,
                     const Progress& progress = {}, bool replace = false, std::optional<double> epoch = std::nullopt);

}  // namespace lexiscope

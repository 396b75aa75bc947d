#pragma once

#include <string>

#include "core/base/progress.h"
#include "core/base/settings.h"
#include "core/store/runs.h"

namespace lexiscope {

/// Returns the settings that importRun() takes.
const Declaration& importDeclaration();

/// Returns false for a transformer checkpoint or an ELMo, to which the import settings do not apply.
bool takesImportSettings(const Path& path);

/// Imports word vectors, an ARPA model, an ELMo, a checkpoint or "hf:OWNER/NAME" as a finished run, or adds nothing.
Run importRun(Workspace& workspace, const Path& path, const std::string& name = {}, const Json& given = Json::object(),
              const Progress& progress = {});

/// Returns the formats in which the run can be exported, or all formats if `run` is null.
std::vector<std::string> exportFormats(const Run* run = nullptr);

/// Returns whether the folder holds a Hugging Face model that was not exported from this run.
bool holdsOtherModel(const Path& folder, const Run& run);

/// Exports the run's model. Throws if that would overwrite another Hugging Face model, unless `replace` is set.
Warnings exportModel(Workspace& workspace, const Run& run, const std::string& format, const Path& path,
                     const Progress& progress = {}, bool replace = false, std::optional<double> epoch = std::nullopt);

}  // namespace lexiscope

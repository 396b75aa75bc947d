#pragma once

#include <string>

#include "core/api/word_vectors.h"
#include "core/base/progress.h"
#include "core/base/settings.h"
#include "core/store/runs.h"

namespace lexiscope {

/// The settings that importRun takes.
const Declaration& importDeclaration();

/// Copies another tool's vectors in as a finished run. If the file is refused, nothing is added.
Run importRun(Workspace& workspace, const Path& path, const std::string& name = {}, const Json& given = Json::object(),
              const Progress& progress = {});

/// `format` is one of vectorFormats().
Warnings exportVectors(const WordVectors& vectors, const std::string& format, const Path& path,
                       const Progress& progress = {});

}  // namespace lexiscope

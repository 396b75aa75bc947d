#pragma once

#include "core/formats/vector_collector.h"

namespace lexiscope {

/// Whether a file's first lines are tab-separated numbers with no word before them.
bool looksLikeProjectorRows(const std::vector<std::string>& firstLines);

/// The one file of vectors in a folder of Embedding Projector files.
Path projectorVectorsIn(const Path& folder, const std::string& encoding);

/// The words for a file of Projector vectors: from `options.labels`, or else from the metadata beside it.
std::vector<std::string> readProjectorLabels(const Path& vectors, const VectorFileOptions& options);

}  // namespace lexiscope

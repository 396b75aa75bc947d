#pragma once

#include <string>

#include "core/store/corpora.h"

namespace lexiscope {

/// How a corpus of the workspace is named where a source is expected.
constexpr std::string_view storedPrefix = "corpus:";

inline std::string storedSource(const std::string& corpusId) {
    return std::string(storedPrefix) + corpusId;
}

/// Reads a file, a folder, "builtin:NAME", or "corpus:NAME" from the workspace in that folder.
Corpus readSource(const Path& workspace, const std::string& source, const std::string& encoding = "utf-8",
                  const Progress& progress = {});

/// The same for labelled data, whose labels may lie in a second file.
Corpus readTaskSource(const Path& workspace, const std::string& source, const std::string& encoding,
                      const Progress& progress = {});

}  // namespace lexiscope

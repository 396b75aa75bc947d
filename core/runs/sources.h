#pragma once

#include <string>

#include "core/store/corpora.h"

namespace lexiscope {

/// The prefix of a source that names a corpus in the workspace.
constexpr std::string_view storedPrefix = "corpus:";

inline std::string storedSource(const std::string& corpusId) {
    return std::string(storedPrefix) + corpusId;
}

/// How the files of a source are to be read.
struct SourceReading {
    SourceReading(const char* name = "utf-8") : encoding(name) {}
    SourceReading(std::string name, Json options = Json::object())
        : encoding(std::move(name)), given(std::move(options)) {}

    std::string encoding;
    Json given = Json::object();  ///< The settings of runningTextDeclaration(); others are ignored.
};

/// Reads the running text of a file, a folder, "builtin:NAME", or "corpus:NAME" in the given workspace.
Corpus readSource(const Path& workspace, const std::string& source, const SourceReading& reading = {},
                  const Progress& progress = {});

/// Reads a source as labelled data, with all its columns. The labels may be in a second file or be folder names.
Corpus readTaskSource(const Path& workspace, const std::string& source, const std::string& encoding,
                      const Progress& progress = {});

}  // namespace lexiscope

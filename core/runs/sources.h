#pragma once

#include <string>

#include "core/store/corpora.h"

namespace lexiscope {

/// How a corpus of the workspace is named where a source is expected.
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
    Json given = Json::object();  ///< Settings of runningTextDeclaration(), among others perhaps.
};

/// The running text of a file, a folder, "builtin:NAME", or "corpus:NAME" from the workspace in that folder.
Corpus readSource(const Path& workspace, const std::string& source, const SourceReading& reading = {},
                  const Progress& progress = {});

/// The same with all its columns, for labelled data. The labels may lie in a second file, or be the names of folders.
Corpus readTaskSource(const Path& workspace, const std::string& source, const std::string& encoding,
                      const Progress& progress = {});

}  // namespace lexiscope

#pragma once

#include <string>
#include <string_view>

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/progress.h"

namespace lexiscope {

/// The line that stands between two files of a corpus.
constexpr std::string_view fileBreak = "\f";

struct Corpus {
    std::string name;
    std::string source;                  ///< Where it came from: a path, "builtin:NAME" or "pasted text".
    std::string text;                    ///< UTF-8; every line ends in LF.
    Json textDefaults = Json::object();  ///< Text settings that suit it, used where the user gives none.
    Warnings warnings;
    std::vector<std::string> files;  ///< The name of each, until it is stored.
};

/// Reads a file, an archive, or every file under a folder in the order of their names.
Corpus readCorpus(const Path& path, const std::string& encoding = "utf-8", const Progress& progress = {});

/// In pasted text each line is a sentence and a document.
Corpus pastedCorpus(std::string name, std::string_view text);

}  // namespace lexiscope

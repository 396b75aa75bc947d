#pragma once

#include <string>
#include <string_view>

#include "core/base/file_kind.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/progress.h"

namespace lexiscope {

/// The line that stands between two files of a corpus.
constexpr std::string_view fileBreak = "\f";

/// The key among a corpus's text defaults which says that its last line had no line end of its own.
constexpr const char* unendedKey = "unended";

struct Corpus {
    struct File {
        std::string name;
        FileKind::Type type = FileKind::Text;
    };

    std::string name;
    std::string source;                  ///< Where it came from: a path, "builtin:NAME" or "pasted text".
    std::string text;                    ///< UTF-8; every line ends in LF.
    Json textDefaults = Json::object();  ///< Text settings that suit it, used where the user gives none.
    Warnings warnings;
    std::vector<File> files;  ///< Until it is stored.

    /// The text of each file.
    std::vector<std::string_view> parts() const {
        return files.size() == 1 ? std::vector<std::string_view>{text} : partsOf(text);
    }
    /// What lies between the file breaks of a text.
    static std::vector<std::string_view> partsOf(std::string_view text);
    /// The text without the file breaks and the last line end that reading added.
    std::string asWritten() const;
};

/// Reads a file, an archive, or every file under a folder in the order of their names, just as they are written.
/// A workbook becomes CSV. Throws if a file is a document such as a PDF.
Corpus readCorpus(const Path& path, const std::string& encoding = "utf-8", const Progress& progress = {});

/// In pasted text each line is a sentence and a document.
Corpus pastedCorpus(std::string name, std::string_view text);

}  // namespace lexiscope

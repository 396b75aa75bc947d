#pragma once

#include <string>
#include <string_view>

#include "core/base/file_kind.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/mapped_containers.h"
#include "core/base/progress.h"

namespace lexiscope {

/// The line that stands between two files of a corpus.
constexpr std::string_view fileBreak = "\f";

/// The Corpus::source of text that was typed or pasted.
constexpr const char* pastedSource = "pasted text";
/// The key in Corpus::textDefaults which records that the original text did not end in a newline.
constexpr const char* unendedKey = "unended";

struct Corpus {
    struct File {
        std::string name;
        FileKind::Type type = FileKind::Text;
    };

    std::string name;
    std::string source;                  ///< A path, "builtin:NAME" or "pasted text".
    MappedString text;                   ///< UTF-8; every line ends in LF.
    Json textDefaults = Json::object();  ///< Text settings that apply where the user gives none.
    Warnings warnings;
    std::vector<File> files;  ///< Empty once the corpus has been stored.

    /// Returns the text of each file.
    std::vector<std::string_view> parts() const {
        return files.size() == 1 ? std::vector<std::string_view>{text} : partsOf(text);
    }
    /// Splits a text at its fileBreak lines.
    static std::vector<std::string_view> partsOf(std::string_view text);
    /// Returns the text without the file breaks and the final newline that reading added.
    std::string asWritten() const;
};

/// Reads a file, an archive, or every file under a folder in name order, keeping any markup. A workbook becomes CSV.
/// Throws if a file is a document such as a PDF.
Corpus readCorpus(const Path& path, const std::string& encoding = "utf-8", const Progress& progress = {});

/// Converts CRLF and CR to LF and removes null characters, as Corpus::text requires.
std::string withUnixLineEnds(std::string_view text);

/// In pasted text each line is a sentence and a document.
Corpus pastedCorpus(std::string name, std::string_view text);

}  // namespace lexiscope

#pragma once

#include <string>
#include <string_view>

namespace lexiscope {

/// The detected type of a file. All readers of corpora, tasks and evaluation sets use this one detector.
struct FileKind {
    enum Type {
        Text,
        Table,      ///< CSV or TSV.
        Json,       ///< One value, or one on each line.
        Treebank,   ///< CoNLL or CoNLL-U.
        WebPage,    ///< HTML.
        Subtitles,  ///< SubRip or WebVTT.
        Workbook,   ///< Excel's .xlsx.
        Document,   ///< Text in a form that only its own program reads, such as a PDF or an old workbook.
        Other,      ///< A file that holds no text, such as a picture or Windows' Thumbs.db.
    };

    /// `start` is the first bytes of the file, after any decompression.
    static FileKind of(std::string_view name, std::string_view start);

    Type type = Text;
    std::string noun;    ///< For Document and Other: a description, such as "a PDF".
    std::string advice;  ///< For Document and Other: what the user can do about the file.
};

}  // namespace lexiscope

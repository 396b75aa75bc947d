#pragma once

#include <string>
#include <string_view>

namespace lexiscope {

/// What a file holds. Every reader of corpora, tasks and evaluation sets takes this from one place.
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
        Other,      ///< Nothing that anyone meant as text, such as a picture or Windows' Thumbs.db.
    };

    /// `start` is the first bytes of the file, after any decompression.
    static FileKind of(std::string_view name, std::string_view start);

    Type type = Text;
    std::string noun;    ///< For a document or another file: what to call it, such as "a PDF".
    std::string advice;  ///< For those: what the user can do about it.
};

}  // namespace lexiscope

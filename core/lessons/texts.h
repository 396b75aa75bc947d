#pragma once

#include "core/lessons/lesson.h"
#include "core/text/corpus.h"

namespace lexiscope {

/// Blocks of whole lines from all over a text, with about so many words in all. The first block is the text's own
/// first, which keeps a table's header; blocks end at empty lines if the text has them often.
std::string evenSlice(std::string_view text, size_t words);

struct MadeText {
    Corpus train;
    std::optional<Corpus> valid;  ///< The same for every slice of one source, and in none of them.
};

/// `source` is the corpus that `text` is taken from, if it has no lines of its own.
MadeText makeLessonText(const Path& workspace, const LessonText& text, const std::string& source,
                        const Progress& progress);

}  // namespace lexiscope

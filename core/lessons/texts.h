#pragma once

#include "core/lessons/lesson.h"
#include "core/text/corpus.h"

namespace lexiscope {

/// Returns about `words` words in evenly spaced blocks of whole lines. The first block is always included, which keeps
/// a table's header. Blocks end at empty lines where the text has enough of them.
MappedString evenSlice(std::string_view text, size_t words);

struct MadeText {
    Corpus train;
    std::optional<Corpus> valid;  ///< Held out from every sample of the source.
};

/// `source` is the corpus that `text` is taken from, if it has no lines of its own.
MadeText makeLessonText(const Path& workspace, const LessonText& text, const std::string& source,
                        const Progress& progress);

}  // namespace lexiscope

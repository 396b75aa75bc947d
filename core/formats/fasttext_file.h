#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/text/subwords.h"

namespace lexiscope {

/// The input side of a fastText model.
struct FastTextFile {
    Vocabulary vocabulary;
    SubwordScheme scheme;
    size_t dimension = 0;
    std::vector<float> pieces;  ///< A row for each word, and then one for each bucket.
    Warnings warnings;
};

bool looksLikeFastText(const Path& path);

/// Reads a .bin file of version 11 or 12. A `limit` above 0 keeps only so many words.
FastTextFile readFastText(const Path& path, size_t limit = 0, const Progress& progress = {});

}  // namespace lexiscope

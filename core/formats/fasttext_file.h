#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/text/subwords.h"

namespace lexiscope {

/// The input embeddings of a fastText model.
struct FastTextFile {
    Vocabulary vocabulary;
    SubwordScheme scheme;
    size_t dimension = 0;
    std::vector<float> pieces;  ///< (words + buckets, dimension): words first, then n-gram hash buckets.
    Warnings warnings;
};

bool looksLikeFastText(const Path& path);

/// Reads a .bin file of version 11 or 12. A `limit` above 0 keeps only the first `limit` words.
FastTextFile readFastText(const Path& path, size_t limit = 0, const Progress& progress = {});

}  // namespace lexiscope

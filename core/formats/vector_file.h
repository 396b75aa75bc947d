#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/text/word_list.h"

namespace lexiscope {

/// Word vectors read from another tool's file.
struct VectorFile {
    std::string format;
    WordList words;
    size_t dimension = 0;
    std::vector<float> values;  ///< (words, dimension)
    Warnings warnings;
};

struct VectorFileOptions {
    size_t limit = 0;  ///< Stop after this many words; 0 reads all.
    std::string encoding = "utf-8";
    Path labels;  ///< The Projector metadata file, if it is not beside the vectors.
};

/// Reads word2vec text or binary, GloVe text, .vec or Embedding Projector TSV. The content decides the format.
VectorFile readVectorFile(const Path& path, const VectorFileOptions& options = {}, const Progress& progress = {});

/// The names of the formats that writeVectorFile writes.
const std::vector<std::string>& vectorFormats();

/// Returns the words with "_" for whitespace that the format cannot hold, appending "_" until each is unique.
std::vector<std::string> writableWords(const WordList& words, const std::string& format, Warnings& warnings);

/// `row(i)` is the vector of `words[i]`. For "projector", `path` is a folder. The warnings list renamed words.
Warnings writeVectorFile(const Path& path, const std::string& format, const WordList& words, size_t dimension,
                         const std::function<std::vector<float>(WordId)>& row, const Progress& progress = {});

}  // namespace lexiscope

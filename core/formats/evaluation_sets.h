#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"

namespace lexiscope {

/// a is to b as c is to d.
using AnalogyQuestion = std::array<std::string, 4>;

struct AnalogySet {
    struct Section {
        std::string name;
        std::vector<AnalogyQuestion> questions;
    };
    std::vector<Section> sections;
    std::vector<size_t> malformedLines;
    Warnings warnings;
};

/// Reads lines of four words under lines of the form ": section", or a table with a header.
AnalogySet readAnalogies(const Path& path, const std::string& encoding = "utf-8");

struct SimilaritySet {
    struct Pair {
        std::string first;
        std::string second;
        double rating;
    };
    std::vector<Pair> pairs;
    std::vector<size_t> malformedLines;
    Warnings warnings;
};

/// Reads lines of two words and a rating. If several columns are numeric, a header must name the rating.
SimilaritySet readSimilarities(const Path& path, const std::string& encoding = "utf-8");

/// Whether a file holds rated pairs rather than analogies.
bool holdsRatings(const Path& path, const std::string& encoding = "utf-8");

}  // namespace lexiscope

#pragma once

#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/text/word_list.h"

namespace lexiscope {

/// A back-off n-gram language model, as an ARPA file lists it.
struct Arpa {
    /// The n-grams of one order n, unsorted.
    struct Section {
        std::vector<WordId> words;  ///< n ids for each n-gram.
        std::vector<float> log10s;
        std::vector<float> backOffs;

        size_t size() const { return log10s.size(); }
    };

    WordList words;
    std::vector<Section> sections;  ///< Unigrams first.
    Warnings warnings;
};

/// Whether the file has an ARPA header near its start.
bool looksLikeArpa(const Path& path, const std::string& encoding = "utf-8");

Arpa readArpa(const Path& path, const std::string& encoding = "utf-8", const Progress& progress = {});
Warnings writeArpa(const Path& path, const Arpa& model, const Progress& progress = {});

}  // namespace lexiscope

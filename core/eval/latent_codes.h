#pragma once

#include "core/api/latent_lm.h"
#include "core/base/table.h"
#include "core/eval/generation.h"

namespace lexiscope {

/// How much of a text comes back from its codes.
struct Reconstruction {
    /// Throws if the text is too short for one code.
    Reconstruction(const LatentLm& model, std::span<const WordId> text, const Progress& progress = {});

    size_t tokens = 0;
    size_t rebuilt = 0;  ///< An unknown word never is.
    size_t codesInUse = 0;
    size_t codes = 0;

    double accuracy() const { return static_cast<double>(rebuilt) / static_cast<double>(tokens); }
    Table table() const;
};

/// A pass for each code, and one more that turns them into tokens.
Generation generateThroughCodes(const LatentLm& model, std::string_view prompt, const Settings& settings,
                                const Progress& progress = {});

}  // namespace lexiscope

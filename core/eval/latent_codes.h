#pragma once

#include "core/api/latent_lm.h"
#include "core/base/table.h"
#include "core/eval/generation.h"

namespace lexiscope {

/// How accurately a text is reconstructed from its latent codes.
struct Reconstruction {
    /// Throws if the text is too short for one code.
    Reconstruction(const LatentLm& model, std::span<const WordId> text, const Progress& progress = {});

    size_t tokens = 0;
    size_t rebuilt = 0;  ///< Tokens reconstructed correctly, which <unk> never is.
    size_t codesInUse = 0;
    size_t codes = 0;

    double accuracy() const { return static_cast<double>(rebuilt) / static_cast<double>(tokens); }
    Table table() const;
};

/// Generates with one forward pass for each code, and a last pass that decodes them into tokens.
Generation generateThroughCodes(const LatentLm& model, std::string_view prompt, const Settings& settings,
                                const Progress& progress = {});

}  // namespace lexiscope

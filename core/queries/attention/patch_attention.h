#pragma once

// Non-local means (Buades, Coll and Morel 2005) is self-attention in which nothing is learned (Wang et al. 2018): the
// patch about a pixel is its query and its key, and its level is its value.
//
//     score(p, q) = −max(0, mean (patch p − patch q)² − 2σ²) / temperature²
//     result(p)   = Σ softmax(score)(q) · level(q)
//
// Noise of deviation σ alone sets two equal patches 2σ² apart. Patches that cross an edge see its mirror image.

#include "core/base/progress.h"
#include "core/base/settings.h"
#include "core/base/table.h"
#include "core/math/picture.h"

namespace lexiscope {

/// Declares --noise, --temperature, --patch, --window and --seed.
const Declaration& patchDeclaration();

class PatchAttention {
public:
    enum class Scope { Local, Global };
    struct Cleaned {
        Scope scope;
        Picture picture;
        double psnr;
        uint64_t pairs;  ///< The number of query-key pairs that were compared.
        double seconds;
    };

    /// Adds the noise. Throws if the side of the patch or the window is even.
    PatchAttention(Picture original, const Settings& settings);

    const Picture& original() const { return original_; }
    const Picture& noisy() const { return noisy_; }
    /// Returns one pixel's attention weights, of shape (height, width). Throws if it is outside the picture.
    Vector weightsFrom(size_t x, size_t y, Scope scope) const;
    Cleaned clean(Scope scope, const Progress& progress = {}) const;
    Table table(const std::vector<Cleaned>& results) const;

private:
    ptrdiff_t radiusOf(Scope scope) const;

    Picture original_;
    Picture noisy_;
    Picture padded_;
    size_t patch_;
    size_t window_;
    float noiseOffset_;
    float scoreScale_;
};

}  // namespace lexiscope

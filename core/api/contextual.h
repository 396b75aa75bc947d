#pragma once

#include "core/api/model.h"
#include "core/base/error.h"
#include "core/base/threads.h"
#include "core/math/matrix.h"
#include "core/text/encoding.h"

namespace lexiscope {

/// The capability of giving each token of a text a vector that depends on the rest.
class Contextual : public virtual Model {
public:
    static constexpr std::string_view capability = "Contextual";

    /// A limit for models that have none of their own.
    static constexpr size_t longestRecurrence = 2048;

    struct LayerShape {
        /// What can sway a token's vector.
        enum class Reach {
            Token,
            Forward,
            Halves,  ///< The first half has read forward, and the second backward.
            Whole,
        };

        std::string name;
        size_t width;
        Reach reach;
    };

    /// How the last layer's vectors become one for the whole text.
    enum class Pooling { Mean, First, Max };
    virtual Pooling pooling() const { return Pooling::Mean; }

    /// The input vectors and then each layer.
    virtual std::vector<LayerShape> layerShapes() const = 0;
    /// The most tokens that it can read, special ones included.
    virtual size_t limit() const = 0;
    /// Cuts the text to this many tokens. `second` may be empty.
    virtual Encoding read(std::string_view text, std::string_view second, size_t most) const = 0;
    /// As in the outline, with a row for each token of one passage after another. No passage sees the others, and none
    /// may be empty.
    virtual std::vector<Matrix> hiddenStates(std::span<const Encoding> encodings, int threads) const = 0;

    std::vector<Matrix> layers(const Encoding& encoding) const {
        if (encoding.tokens.empty()) throw Error("The text has no tokens.");
        return hiddenStates({&encoding, 1}, availableThreads());
    }
};

}  // namespace lexiscope

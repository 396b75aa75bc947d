#pragma once

#include "core/api/model.h"
#include "core/base/error.h"
#include "core/base/threads.h"
#include "core/math/matrix.h"
#include "core/text/encoding.h"

namespace lexiscope {

/// The capability of giving contextual embeddings: each token's vector depends on the other tokens.
class Contextual : public virtual Model {
public:
    static constexpr std::string_view capability = "Contextual";

    /// The maximum sequence length of models that have no limit of their own.
    static constexpr size_t longestRecurrence = 2048;

    struct LayerShape {
        /// Which tokens can affect a token's vector.
        enum class Reach {
            Token,
            Forward,
            Halves,  ///< The vector joins a forward state and a backward state.
            Whole,
        };

        std::string name;
        size_t width;
        Reach reach;
    };

    /// How the last layer's hidden states are pooled into one vector for the text.
    enum class Pooling { Mean, First, Max };
    virtual Pooling pooling() const { return Pooling::Mean; }

    /// Describes the input embeddings and then each layer.
    virtual std::vector<LayerShape> layerShapes() const = 0;
    /// Returns the maximum sequence length, including special tokens.
    virtual size_t limit() const = 0;
    /// Tokenises a text or a pair, and truncates it to `most` tokens. `second` may be empty.
    virtual Encoding read(std::string_view text, std::string_view second, size_t most) const = 0;
    /// Returns a (tokens, width) matrix for each of layerShapes(), with the texts one after another. Each text is
    /// encoded independently, and none may be empty.
    virtual std::vector<Matrix> hiddenStates(std::span<const Encoding> encodings, int threads) const = 0;

    std::vector<Matrix> layers(const Encoding& encoding) const {
        if (encoding.tokens.empty()) throw Error("The text has no tokens.");
        return hiddenStates({&encoding, 1}, availableThreads());
    }
};

}  // namespace lexiscope

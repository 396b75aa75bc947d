#pragma once

#include <span>

#include "core/api/model.h"
#include "core/text/encoding.h"

namespace lexiscope {

/// A network seen as a function from a row of tokens to one distribution, over the vocabulary or over classes.
class Predictor : public virtual Model {
public:
    struct Slopes {
        double logProbability;
        std::vector<double> byToken;  ///< The derivative of ln p with respect to a factor on each token's embedding.
    };

    /// Tokenises a text or a pair as the network reads it. The encoding says if the text was too long.
    virtual Encoding tokensRead(std::string_view text, std::string_view second) const = 0;
    /// Returns the tokens or classes among which the network chooses, or null if it gives no such distribution.
    virtual const WordList* outputs() const = 0;
    /// Returns the position whose hidden state makes the prediction: the last token, the first mask or [CLS].
    virtual size_t readoutPosition(const Encoding& encoding) const { return encoding.size() - 1; }

    // These two need outputs().
    virtual std::vector<double> outputProbabilities(const Encoding& encoding) const = 0;
    /// Predicts with the embedding of each token multiplied by its factor, and differentiates ln p(output). It uses one
    /// thread.
    virtual Slopes slopes(const Encoding& encoding, WordId output, std::span<const float> factors) const = 0;
};

}  // namespace lexiscope

#pragma once

#include <array>

#include "core/api/model.h"
#include "core/text/lexicon.h"

namespace lexiscope {

/// The capability of a bidirectional language model (biLM), which predicts each sentence forwards and backwards.
class TwoWayLm : public virtual Model {
public:
    static constexpr std::string_view capability = "TwoWayLm";
    static constexpr std::array<const char*, 2> directionNames{"forward", "backward"};

    virtual const Lexicon& lexicon() const = 0;
    /// Returns, for each direction, the probability of each token of the encoded text. In the backward direction, the
    /// entry for </s> is the probability of <s>.
    virtual std::array<std::vector<double>, 2> probabilities(const TokenizedText& text,
                                                             const Progress& progress) const = 0;
};

}  // namespace lexiscope

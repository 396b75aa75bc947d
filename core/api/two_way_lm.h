#pragma once

#include <array>

#include "core/api/model.h"
#include "core/text/lexicon.h"

namespace lexiscope {

/// The capability of predicting each word twice: from those before it in its sentence, and from those after it.
class TwoWayLm : public virtual Model {
public:
    static constexpr std::string_view capability = "TwoWayLm";
    static constexpr std::array<const char*, 2> directionNames{"forward", "backward"};

    virtual const Lexicon& lexicon() const = 0;
    /// For each direction, one for each token of the text as the lexicon encodes it. Going backward, a sentence's end
    /// mark stands for its start.
    virtual std::array<std::vector<double>, 2> probabilities(const TokenizedText& text,
                                                             const Progress& progress) const = 0;
};

}  // namespace lexiscope

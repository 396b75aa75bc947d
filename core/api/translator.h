#pragma once

#include "core/api/model.h"
#include "core/text/task.h"

namespace lexiscope {

/// The capability of translating a sentence.
class Translator : public virtual Model {
public:
    static constexpr std::string_view capability = "Translator";

    /// Source texts are truncated to this many tokens.
    static constexpr size_t longestText = 255;

    struct Translation {
        Words words;
        double logProbability = 0;
    };

    /// Returns how both languages are tokenised.
    virtual const TextSettings& textSettings() const = 0;
    /// Translates each text by beam search. A `beam` of 0 uses the run's beam width.
    virtual std::vector<Translation> translate(const Words& texts, size_t beam, const Progress& progress) const = 0;
};

}  // namespace lexiscope

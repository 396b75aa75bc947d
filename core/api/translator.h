#pragma once

#include "core/api/model.h"
#include "core/text/task.h"

namespace lexiscope {

/// The capability of putting a sentence into another language.
class Translator : public virtual Model {
public:
    static constexpr std::string_view capability = "Translator";

    /// Tokens after so many are left out.
    static constexpr size_t longestText = 255;

    struct Translation {
        Words words;
        double logProbability = 0;
    };

    /// How it splits both languages into tokens.
    virtual const TextSettings& textSettings() const = 0;
    /// One for each text. A `beam` of 0 is the run's own.
    virtual std::vector<Translation> translate(const Words& texts, size_t beam, const Progress& progress) const = 0;
};

}  // namespace lexiscope

#pragma once

#include "core/eval/generation.h"
#include "core/eval/perplexity.h"
#include "core/queries/common/query.h"
#include "core/queries/language/precision_cost.h"

namespace lexiscope {

/// Returns the chosen decoder if it suits the run, and otherwise the nearest one that does.
std::string suitableDecoder(const Run& run, const std::string& chosen);
/// Returns the defaults that override those of generationDeclaration() for this kind of run.
Json usualDecoding(const Run& run);

/// The text that a run generated, with the passes and time that it took.
struct Decoded {
    static Signature signature();
    explicit Decoded(QueryContext& context);
    Report report(QueryContext& context) const;

    struct Drawn {
        std::string text;
        size_t count;
        std::optional<bool> inTraining;  ///< Unknown for an imported run.
    };

    std::string decoder;
    std::string precision;
    Generation made;
    double seconds = 0;
    size_t copiedLength = 0;           ///< The shortest span that counts as copied; 0 if none was looked for.
    std::optional<Perplexity> judged;  ///< For the continuation, or the whole text if masks were filled in it.
    std::vector<Drawn> samples;        ///< With --samples, the most frequent first.

    /// Returns the number of samples that do not occur in the training text.
    std::optional<size_t> novel() const;
    Table sampleTable() const;
};

}  // namespace lexiscope

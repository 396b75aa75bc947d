#pragma once

#include "core/eval/generation.h"
#include "core/eval/perplexity.h"
#include "core/queries/common/query.h"

namespace lexiscope {

/// Returns the chosen decoder if it suits the run, and otherwise the nearest one that does.
std::string suitableDecoder(const Run& run, const std::string& chosen);
/// The defaults that replace generationDeclaration's for this kind of run.
Json usualDecoding(const Run& run);

/// What a run wrote, and what that took.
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
    Generation made;
    double seconds = 0;
    size_t copiedLength = 0;           ///< 0 if copies were not looked for.
    std::optional<Perplexity> judged;  ///< Of what was added, or of all the text if gaps were filled inside it.
    std::vector<Drawn> samples;        ///< With --samples, the most frequent first.

    /// How many of the samples are not in the training text.
    std::optional<size_t> novel() const;
    Table sampleTable() const;

private:
    Json json() const;
};

}  // namespace lexiscope

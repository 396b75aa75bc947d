#pragma once

#include "core/eval/generation.h"
#include "core/eval/perplexity.h"
#include "core/runs/model_cache.h"

namespace lexiscope {

/// Whether the run can write at all, with one decoder or another.
bool canGenerate(const Run& run);
/// The defaults that replace generationDeclaration's for this kind of run.
Json usualDecoding(const Run& run);

struct DecodeRequest {
    Run run;
    std::string prompt;
    Json given = Json::object();  ///< Settings of generationDeclaration.
    std::optional<Run> draft;
    std::optional<Run> judge;
    double alpha = 0;  ///< If not 0, it replaces the α of an add-α run.
};

/// What a run wrote, and what that took.
struct Decoded {
    /// Throws if the decoder is not for this kind of model.
    Decoded(ModelCache& cache, const DecodeRequest& request, const Progress& progress = {});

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
    Json json() const;
};

}  // namespace lexiscope

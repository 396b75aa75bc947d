#pragma once

#include <string>
#include <vector>

#include "core/eval/masked_scores.h"
#include "core/runs/model_cache.h"

namespace lexiscope {

/// What the Predict page is asked, as a value that its cards take to another thread.
struct Prompt {
    std::shared_ptr<ModelCache> cache;
    std::vector<Run> runs;  ///< Each has a snapshot.
    std::string text;
    double alpha = 0;  ///< If not 0, it replaces the α of add-α runs.

    /// Equal for prompts that have the same answers.
    Json key() const {
        Json result{text, alpha};
        for (const Run& run : runs) result.push_back({run.id, run.name, run.colour, run.weights});
        return result;
    }

    /// The α that replaces the run's own, or 0. An add-one run keeps the α of its name.
    double alphaFor(const Run& run) const { return run.settings.value("smoothing", "") == "add-alpha" ? alpha : 0; }

    /// What a causal model is asked.
    std::string textFor(const CausalLm& model) const { return textBeforeMask(text, model.lexicon()); }

    /// What a masked model is asked. Without a full stop after the mask, it would just predict one.
    std::string withMask() const { return hasMask(text) ? text : text + " [MASK]."; }
    /// Null if the run is of another kind.
    std::shared_ptr<const MaskedLm> maskedModelOf(const Run& run) const {
        return hasCapability(run, MaskedLm::capability) ? cache->model<MaskedLm>(run, run.weights) : nullptr;
    }

    std::shared_ptr<const CausalLm> modelOf(const Run& run) const {
        auto model = cache->model<CausalLm>(run, run.weights);
        const auto* ngrams = dynamic_cast<const NgramLm*>(model.get());
        const auto changed = ngrams != nullptr && alphaFor(run) > 0 ? ngrams->withAlpha(alpha) : nullptr;
        return changed ? changed : model;
    }
};

}  // namespace lexiscope

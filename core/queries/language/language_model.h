#pragma once

#include "core/api/causal_lm.h"
#include "core/queries/common/query.h"

namespace lexiscope {

Setting alphaOption();

/// Returns the run's causal language model, with any --alpha in place of its own α. Throws if it has no α to replace.
std::shared_ptr<const CausalLm> languageModelOf(QueryContext& context);

/// Returns the α of a run with add-α smoothing. An add-one run has none, since its name fixes the value.
std::optional<double> adjustableAlpha(const Run& run);

/// Returns the end of a sentence so far that an n-gram model can see, with <s> if that reaches the sentence's start.
std::string historyOf(const NgramLm& model, std::span<const WordId> sentence);

/// Returns a name such as "P(sam | am)".
std::string probabilityName(const std::string& word, const std::string& history);

}  // namespace lexiscope

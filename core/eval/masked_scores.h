#pragma once

// Pseudo-perplexity (Salazar et al. 2020) masks each token in turn, and so costs a pass for each.

#include "core/api/masked_lm.h"
#include "core/eval/perplexity.h"

namespace lexiscope {

constexpr size_t usualSampleWords = 1000;

/// Samples sentences until they total `wanted` words. The sample is fixed for a text; long sentences are split.
std::vector<std::string> sampleSentences(const TokenizedText& words, size_t wanted = usualSampleWords);

/// Unknown tokens are counted, but not scored.
Perplexity measurePseudoPerplexity(const MaskedLm& model, const std::vector<std::string>& sentences,
                                   const Progress& progress = {});
ScoredText scoreMasked(const MaskedLm& model, std::string_view typed, const Progress& progress = {});

/// Returns a causal model's top-1 accuracy, to compare with a masked model's. <unk> and </s> are left out.
double topOneAccuracy(const CausalLm& model, const std::vector<std::string>& sentences, const Progress& progress = {});

/// Whether a text contains "[MASK]" or "<mask>". Every model accepts both.
bool hasMask(std::string_view typed);
/// Returns a causal model's prompt: the text before the first mask, or all of it if there is none.
std::string textBeforeMask(std::string_view typed, const Lexicon& lexicon);
/// Tokenises a text, with both spellings of the mask replaced by the model's own mask token.
Encoding withOwnMasks(const MaskedLm& model, std::string_view typed);
/// Returns the distribution at the first mask. Throws if there is no mask.
std::vector<double> fillFirstMask(const MaskedLm& model, std::string_view typed);

}  // namespace lexiscope

#pragma once

// Pseudo-perplexity (Salazar et al. 2020) masks each token in turn, and so costs a pass for each.

#include "core/api/masked_lm.h"
#include "core/eval/perplexity.h"

namespace lexiscope {

constexpr size_t usualSampleWords = 1000;

/// Sentences drawn until they have this many words. They depend on the text alone. A long sentence counts as several.
std::vector<std::string> sampleSentences(const TokenizedText& words, size_t wanted = usualSampleWords);

/// Unknown tokens are counted, but not scored.
Perplexity measurePseudoPerplexity(const MaskedLm& model, const std::vector<std::string>& sentences,
                                   const Progress& progress = {});
ScoredText scoreMasked(const MaskedLm& model, std::string_view typed, const Progress& progress = {});

/// The counterpart for a model that sees only what comes before: how often its likeliest ordinary token is the right
/// one, over the ordinary tokens.
double topOneAccuracy(const CausalLm& model, const std::vector<std::string>& sentences, const Progress& progress = {});

/// Whether a text has "[MASK]" or "<mask>" in it. Every model takes both.
bool hasMask(std::string_view typed);
/// What a model that reads from left to right has seen when it comes to the first mask: all, if there is none.
std::string textBeforeMask(std::string_view typed, const Lexicon& lexicon);
/// As the model reads it, with both kinds as its own mask.
Encoding withOwnMasks(const MaskedLm& model, std::string_view typed);
/// The distribution at the first of them. Throws if there is none.
std::vector<double> fillFirstMask(const MaskedLm& model, std::string_view typed);

}  // namespace lexiscope

#pragma once

// Stern, Shazeer and Uszkoreit (2018): something cheap guesses a block of tokens, and one pass checks them all. The
// guesses that greedy decoding would have made are kept, and so is the model's own token after them.

#include "core/eval/generation.h"

namespace lexiscope {

/// Up to so many tokens that might come after a text.
using Drafter = std::function<std::vector<WordId>(const LmText&, size_t most)>;

/// Finds the longest ending of the text that occurred before, and guesses what followed it last time. The longer the
/// match, the more it guesses.
std::vector<WordId> draftFromRepeats(const LmText& text, size_t most);
/// Greedy decoding by a model with the same symbols, in any order. Throws if it has others. Both must outlive the
/// result.
Drafter draftWith(const CausalLm& draft, const Lexicon& lexicon);

/// Throws if the model cannot check a block in one pass.
Generation generateBlockwise(const CausalLm& model, const Drafter& guess, std::string_view prompt,
                             const Settings& settings, const Progress& progress = {});

}  // namespace lexiscope

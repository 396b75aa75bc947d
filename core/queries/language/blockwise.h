#pragma once

// Blockwise (speculative) decoding, after Stern, Shazeer and Uszkoreit (2018). A cheap drafter proposes a block of
// tokens, which one forward pass verifies. The prefix that matches greedy decoding is kept, plus one more token.

#include "core/eval/generation.h"

namespace lexiscope {

/// Proposes up to `most` tokens that might follow a text.
using Drafter = std::function<std::vector<WordId>(const LmText&, size_t most)>;

/// Finds the longest suffix of the text that occurred earlier, and proposes the tokens that last followed it. A longer
/// match gives a longer draft.
std::vector<WordId> draftFromRepeats(const LmText& text, size_t most);
/// Returns a drafter that decodes greedily with a draft model. Throws unless that model has the tokens of `lexicon`, in
/// any order. Both arguments must outlive the result.
Drafter draftWith(const CausalLm& draft, const Lexicon& lexicon);

/// Throws if the model cannot verify a block in one forward pass.
Generation generateBlockwise(const CausalLm& model, const Drafter& drafter, std::string_view prompt,
                             const Settings& settings, const Progress& progress = {});

}  // namespace lexiscope

#pragma once

#include "core/base/progress.h"
#include "core/models/ngram/trie.h"

namespace lexiscope::ngram {

/// The tensors of a Trie of all n-grams up to `order`, with their "counts". Below the top order, "adjusted" holds
/// Kneser-Ney's counts: how many different words precede the n-gram, or its plain count if it starts with <s>.
Tensors countNgrams(const Lexicon& lexicon, const LmText& text, size_t order, const Progress& progress = {});

}  // namespace lexiscope::ngram

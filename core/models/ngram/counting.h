#pragma once

#include "core/base/progress.h"
#include "core/models/ngram/trie.h"

namespace lexiscope::ngram {

/// Returns the tensors of a Trie of all n-grams up to `order`, with their "counts". Below the top order, "adjusted"
/// holds Kneser-Ney's continuation counts: the distinct words before an n-gram, or its count if it starts with <s>.
Tensors countNgrams(const Lexicon& lexicon, const LmText& text, size_t order, const Progress& progress = {});

}  // namespace lexiscope::ngram

#pragma once

// N-gram language models: Jurafsky and Martin, chapter 3; Chen and Goodman (1998); Brants et al. (2007).
//
// c(h, w) is the count of word w after history h, c(h) is its sum over w, h' is h without its oldest word, and V is the
// vocabulary size. a(h, w) is c(h, w) at the top order, and the number of distinct preceding words below it.
//     maximum likelihood    c(h, w) / c(h)
//     add-α                 (c(h, w) + α) / (c(h) + αV)
//     stupid backoff        c(h, w) / c(h) if that is not zero, else 0.4 · score(w | h')
//     interpolation         λ · c(h, w) / c(h) + (1 - λ) · p(w | h')
//     Kneser-Ney            (a(h, w) - D) / a(h) + γ(h) · p(w | h')
// The last two recursions end in the uniform distribution 1 / V, and use p(w | h') alone if h is unseen.
//
// Kneser-Ney is interpolated. --discount gives the textbook's single D. The default is modified Kneser-Ney, estimated
// as in KenLM, with two differences: a literal <unk> is counted like any word, and an order whose estimate is
// impossible or degenerate falls back to fixed discounts.

#include "core/api/family.h"

namespace lexiscope::ngram {

Family countingFamily();
/// Backoff models imported from an ARPA file.
Family arpaFamily();

}  // namespace lexiscope::ngram

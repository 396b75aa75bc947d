#pragma once

// Counting models: Jurafsky and Martin, chapter 3; Chen and Goodman (1998); Brants et al. (2007).
//
// With c(h, w) the count of word w after history h, c(h) their sum, h' the history without its oldest word, and V
// symbols:
//     maximum likelihood    c(h, w) / c(h)
//     add-α                 (c(h, w) + α) / (c(h) + αV)
//     stupid backoff        c(h, w) / c(h) if that is not zero, else 0.4 · score(w | h')
//     interpolation         λ · c(h, w) / c(h) + (1 - λ) · p(w | h')
//     Kneser-Ney            (a(h, w) - D) / a(h) + γ(h) · p(w | h'),  where a counts distinct preceding words below the
//     top order
// The last two end in 1 / V, and pass an unseen history straight on to h'.
//
// Kneser-Ney is interpolated. With --discount it has the textbook's one D. Otherwise it is the modified kind, estimated
// as KenLM does, with two departures: a literal <unk> is counted like any word, and an order whose estimate is
// impossible or degenerate falls back to fixed discounts.

#include "core/api/family.h"

namespace lexiscope::ngram {

Family countingFamily();
/// Models that were imported from an ARPA file.
Family arpaFamily();

}  // namespace lexiscope::ngram

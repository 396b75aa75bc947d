#pragma once

// Charagram (Wieting, Bansal, Gimpel and Livescu 2016) embeds a text by its character n-grams alone, and is trained on
// paraphrase pairs (x, y) with a hinge loss:
//
//     g(x) = tanh(b + Σ embeddings of the n-grams of x)
//     loss = max(0, margin − cos(g(x), g(y)) + cos(g(x), g(z))),  plus the same with x and y swapped
//
// The negative example z is the other text in the batch that is nearest to x. Unlike the paper, this code hashes the
// n-grams as fastText does, and trains with plain SGD.

#include "core/api/family.h"

namespace lexiscope::charagram {

Family charagramFamily();

}  // namespace lexiscope::charagram

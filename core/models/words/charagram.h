#pragma once

// Charagram (Wieting, Bansal, Gimpel and Livescu 2016) makes a text's vector from its character n-grams alone, and
// learns from pairs that mean the same:
//
//     g(x) = tanh(b + Σ vectors of the n-grams of x)
//     loss = max(0, margin − cos(g(x), g(y)) + cos(g(x), g(z))),   and likewise with x and y swapped
//
// where z is the text nearest to x among the other pairs of the batch. Unlike the paper, n-grams are hashed as in
// fastText, and the steps are plain gradient descent.

#include "core/api/family.h"

namespace lexiscope::charagram {

Family charagramFamily();

}  // namespace lexiscope::charagram

#pragma once

// word2vec: Mikolov, Chen, Corrado and Dean (2013); Mikolov, Sutskever, Chen, Corrado and Dean (2013).
//
// h is one context word's embedding (skip-gram) or the mean of them all (CBOW), and u_w is word w's output embedding:
//     negative sampling      loss = -log σ(h · u_w) - Σ log σ(-h · u_negative)
//     hierarchical softmax   loss = -Σ log σ(±h · u_node), over the path to w in a Huffman tree
//     noise-contrastive      as negative sampling, with log(k · P_noise) + log V subtracted from every score, so that
//                            exp(h · u_w) / V estimates the probability of w (Mnih and Teh 2012)
//     full softmax           loss = -log softmax(U · h)_w
//
// As in the authors' code, skip-gram predicts the centre word from each context word, which covers the same pairs as
// the paper's reverse direction, and CBOW gives each context word the whole gradient of the mean. Three things differ.
// Unless --update is textbook, a window's pairs share their negative samples and are updated together (Ji et al. 2016),
// and samples are reused within a chunk of text. Chunks are visited in shuffled order. The sigmoid is computed exactly,
// not read from a lookup table that ends at ±6.

#include "core/api/family.h"

namespace lexiscope::word2vec {

Family skipGramFamily();
Family cbowFamily();

// Related models, each described in its own source file.
Family fastTextFamily();
Family multiSenseFamily();
Family collobertWestonFamily();

}  // namespace lexiscope::word2vec

#pragma once

// word2vec: Mikolov, Chen, Corrado and Dean (2013); Mikolov, Sutskever, Chen, Corrado and Dean (2013).
//
// A context h, which is one nearby word's vector (skip-gram) or the mean of all of them (CBOW), predicts the word w:
//     negative sampling       loss = -log σ(h · u_w) - Σ log σ(-h · u_noise)
//     hierarchical softmax    loss = -Σ log σ(±h · u_node), over the path to w in a Huffman tree
//     noise-contrastive       as negative sampling, with log(k · P_noise) + log V taken from every score, so that
//                             exp(h · u_w) / V estimates the probability of w (Mnih and Teh 2012)
//     full softmax            loss = -log softmax(U · h)_w
//
// As in the authors' program, skip-gram predicts the centre from each neighbour, which covers the same pairs as the
// paper's reverse direction, and CBOW gives each context word the whole gradient of the mean.
// This version departs from that program in three ways. Unless --update is textbook, the pairs of a window share their
// noise words and are updated together (Ji et al. 2016), and a noise word is used again within its stretch of text.
// Stretches are visited in a shuffled order. And the sigmoid is computed, not read from a table that ends at ±6.

#include "core/api/family.h"

namespace lexiscope::word2vec {

Family skipGramFamily();
Family cbowFamily();

// Its kin, each described in its own file.
Family fastTextFamily();
Family multiSenseFamily();
Family collobertWestonFamily();

}  // namespace lexiscope::word2vec

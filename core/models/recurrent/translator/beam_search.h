#pragma once

#include "core/models/recurrent/translator/translator_network.h"

namespace lexiscope::neural {

struct Hypothesis {
    nn::Indices tokens;  ///< Includes the final </s>.
    nn::Indices focus;   ///< For each token, the source position with the most attention in the top layer.
    double logProbability = 0;
};

/// Returns the best translation of each text that beam search finds, ranked by mean log probability per token. A
/// translation of n words has between 1 and 2n + 10 words.
std::vector<Hypothesis> beamSearch(const TranslatorNetwork& network, nn::Tape& tape, const Sentences& texts,
                                   size_t width, const std::vector<size_t>& ablatedLayers = {});

}  // namespace lexiscope::neural

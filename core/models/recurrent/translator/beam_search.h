#pragma once

#include "core/models/recurrent/translator/translator_network.h"

namespace lexiscope::neural {

struct Hypothesis {
    nn::Indices tokens;  ///< With the end mark.
    nn::Indices focus;   ///< For each, the source word that the top layer weighed most.
    double logProbability = 0;
};

/// The best translation of each text that a search of this width finds, by its log probability for each token. A
/// translation has at least one word, and at most twice as many as its text and ten more.
std::vector<Hypothesis> beamSearch(const TranslatorNetwork& network, nn::Tape& tape, const Sentences& texts,
                                   size_t width, const std::vector<size_t>& ablatedLayers = {});

}  // namespace lexiscope::neural

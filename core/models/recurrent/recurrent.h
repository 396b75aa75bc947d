#pragma once

// Recurrent language models: the simple RNN (Elman 1990; Mikolov et al. 2010) and the LSTM (Hochreiter and Schmidhuber
// 1997; Zaremba et al. 2014).
//
//     rnn     hidden = tanh(W · x + U · previous hidden + b)
//     lstm    cell   = forgetGate ⊙ previous cell + inputGate ⊙ candidate
//             hidden = outputGate ⊙ tanh(cell)
//
// The state is carried through the whole text, but backpropagation through time is truncated at --context tokens.
// Recurrent connections have no dropout. Weight tying (Press and Wolf 2017) adds a projection if --hidden is not --dim.

#include "core/api/family.h"
#include "core/models/common/network.h"

namespace lexiscope::neural {

Family rnnFamily();
Family lstmFamily();
Family elmoFamily();        ///< Described in elmo/elmo_network.h.
Family translatorFamily();  ///< Described in translator/translator_network.h.

/// Makes a family's LSTMs expose their gates and hidden states. `topWidth` names the setting for the last layer's size.
Family withLstmStates(Family family, const Architecture& architecture, const std::string& topWidth);

}  // namespace lexiscope::neural

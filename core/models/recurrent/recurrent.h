#pragma once

// Elman (1990) with Mikolov et al. (2010), and Hochreiter and Schmidhuber (1997) with Zaremba et al. (2014).
//
//     rnn     hidden = tanh(W · x + U · previous hidden + b)
//     lstm    cell   = forgetGate ⊙ previous cell + inputGate ⊙ candidate
//             hidden = outputGate ⊙ tanh(cell)
//
// The state is carried through the whole text, but gradients go back only --context tokens. Dropout spares the
// recurrent connections. Tying (Press and Wolf 2017) projects the top layer to --dim if it has another width.

#include "core/api/family.h"
#include "core/models/common/network.h"

namespace lexiscope::neural {

Family rnnFamily();
Family lstmFamily();

/// Lets a family of LSTMs show its gates and layers. `topWidth` is the setting that sizes its last layer.
Family withLstmInsides(Family family, const Architecture& architecture, const std::string& topWidth);

}  // namespace lexiscope::neural

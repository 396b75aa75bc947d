#pragma once

#include "core/api/family.h"
#include "core/models/common/network.h"

namespace lexiscope::neural {

/// Returns the named settings, out of "dim", "hidden", "layers", "heads", "context", "dropout" and "tie".
Declaration shapeDeclaration(const std::vector<std::string>& names);

/// Completes a family that has its name, summary, presets and own settings. `defaults` are its one-minute preset.
Family languageModelFamily(Family family, const Architecture& architecture, const Json& defaults);

/// Scales the default of --tokens, which suits a vocabulary of 33,000, so that training takes about as long with this
/// text's vocabulary. Each step's cost grows with the size of the embedding matrix.
uint64_t tokenBudget(const Settings& settings, const TokenizedText& text);

}  // namespace lexiscope::neural

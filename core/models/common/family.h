#pragma once

#include "core/api/family.h"
#include "core/models/common/network.h"

namespace lexiscope::neural {

/// The settings of a network's shape that are named, from "dim", "hidden", "layers", "heads", "context", "dropout" and
/// "tie".
Declaration shapeDeclaration(const std::vector<std::string>& names);

/// Completes a family that has its name, words, presets and own settings. `defaults` make up its one-minute preset.
Family languageModelFamily(Family family, const Architecture& architecture, const Json& defaults);

/// The declared default of --tokens suits a vocabulary of 33,000 symbols. Each step also works through a row for every
/// symbol, so this gives the budget that takes about as long with the text's own vocabulary.
uint64_t tokenBudget(const Settings& settings, const TokenizedText& text);

}  // namespace lexiscope::neural

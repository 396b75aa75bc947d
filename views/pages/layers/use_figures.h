#pragma once

#include "core/queries/layers/word_uses.h"
#include "views/plots/use_panels.h"

namespace lexiscope {

/// Returns the uses as the items of a UsePanels, grouped by their senses. Typed sentences get their letters.
UseData itemsOf(const std::vector<WordUse>& uses, const Words& senses);

/// Returns the mean cosines as in "same sense 0.71 · different 0.43".
QString meanCosinesText(const WordUses::MeanCosines& means, bool clustered = false);

}  // namespace lexiscope

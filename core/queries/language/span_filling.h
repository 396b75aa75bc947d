#pragma once

// A masked model fills every gap in one pass, each without knowing what the others get (Gu et al. 2018). Mask-predict
// (Ghazvininejad et al. 2019) then masks the least sure again: of n gaps, n · (T − t) / T after pass t of T.

#include "core/api/masked_lm.h"
#include "core/eval/generation.h"

namespace lexiscope {

/// Fills the prompt's masks, or else --tokens new ones after it. Throws if the model cannot read so many.
Generation fillSpan(const MaskedLm& model, std::string_view prompt, const Settings& settings,
                    const Progress& progress = {});

}  // namespace lexiscope

#pragma once

// Non-autoregressive decoding fills all masks independently in one pass (Gu et al. 2018). Mask-predict (Ghazvininejad
// et al. 2019) then masks the least probable tokens again: n · (T − t) / T of n after pass t of T.

#include "core/api/masked_lm.h"
#include "core/eval/generation.h"

namespace lexiscope {

/// Fills the prompt's masks, or else appends and fills --tokens masks. Throws if the sequence is too long.
Generation fillSpan(const MaskedLm& model, std::string_view prompt, const Settings& settings,
                    const Progress& progress = {});

}  // namespace lexiscope

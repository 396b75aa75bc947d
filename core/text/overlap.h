#pragma once

#include "core/text/tokenizer.h"

namespace lexiscope {

/// Warns if sentences that also occur in the training text make up 2% or more of a held-out text's tokens. Less overlap
/// is normal: any two real texts share a few sentences, such as "Yes."
Warnings sharedSentences(const TokenizedText& heldOut, const std::string& name, const TokenizedText& train);

}  // namespace lexiscope

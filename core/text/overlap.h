#pragma once

#include "core/text/tokenizer.h"

namespace lexiscope {

/// A warning if sentences that the training text has too make up a fiftieth of a held-out text or more. Any two real
/// texts share a few, such as "Yes."
Warnings sharedSentences(const TokenizedText& heldOut, const std::string& name, const TokenizedText& train);

}  // namespace lexiscope

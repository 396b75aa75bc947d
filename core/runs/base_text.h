// The text on which fine-tuning measures catastrophic forgetting of the base model's training data.
#pragma once

#include "core/store/runs.h"
#include "core/text/corpus.h"

namespace lexiscope {

/// Returns about the last 20,000 bytes of the text, starting at a line or word boundary.
std::string_view endOfText(std::string_view text);
/// Returns the end of a language model's validation text, if it has one.
std::optional<Corpus> heldOutText(Workspace& workspace, const Run& base);

}  // namespace lexiscope

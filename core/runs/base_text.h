// The text on which a tuned run is watched for forgetting what its base knew.
#pragma once

#include "core/store/runs.h"
#include "core/text/corpus.h"

namespace lexiscope {

/// The last few thousand words, in whole lines.
std::string_view endOfText(std::string_view text);
/// The end of the text that a language model was validated on, if it has one.
std::optional<Corpus> heldOutText(Workspace& workspace, const Run& base);

}  // namespace lexiscope

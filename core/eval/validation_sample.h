#pragma once

#include <optional>

#include "core/text/tokenizer.h"

namespace lexiscope {

/// Returns the passages of a long validation text from which a run's curves are drawn, or nothing if the text is short
/// enough to be scored whole.
///
/// The passages are placed by counting characters other than spaces, with a seed of their own, so they depend on
/// neither the run's seed nor its vocabulary, and every tokeniser starts them at the same places. A word model gets
/// longer passages from a text of modest size, because it reads them in far fewer tokens than a character model does.
std::optional<TokenizedText> validationSample(const TokenizedText& text, const TextSettings& settings);

}  // namespace lexiscope

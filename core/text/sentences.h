#pragma once

#include <functional>
#include <string_view>

#include "core/text/text_settings.h"

namespace lexiscope {

struct SentenceVisitor {
    std::function<void(std::string_view sentence)> onSentence;  ///< `sentence` is a view into the text.
    std::function<void()> onDocumentEnd;
};

/// Visits the sentences and documents of a text. Returns the number of <doc> tag lines that were skipped.
size_t splitSentences(std::string_view text, const TextSettings& settings, const SentenceVisitor& visitor);

}  // namespace lexiscope

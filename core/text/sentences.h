#pragma once

#include <functional>
#include <string_view>

#include "core/text/text_settings.h"

namespace lexiscope {

struct SentenceVisitor {
    std::function<void(std::string_view sentence)> onSentence;  ///< A view into the text, so its place is known.
    std::function<void()> onDocumentEnd;
};

/// Walks the sentences and documents of a text. Returns how many <doc> tag lines it left out.
size_t splitSentences(std::string_view text, const TextSettings& settings, const SentenceVisitor& visitor);

}  // namespace lexiscope

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lexiscope {

// Removes what surrounds the text of a file: HTML, subtitle timings and a book's licence.

/// Returns the text that a browser would show, with a blank line between blocks.
std::string textOfWebPage(std::string_view html);

/// Whether HTML's formatting tags are frequent in plain text, as they are in reviews that were copied from the web.
bool hasInlineMarkup(std::string_view text);
/// Removes formatting tags and decodes character references such as &amp;. Anything else in angle brackets stays.
std::string withoutInlineMarkup(std::string_view text);
/// Whether character references such as &amp; are frequent in the text.
bool hasCharacterReferences(std::string_view text);

/// Returns the text of SubRip or WebVTT subtitles, with a line for each cue.
std::string spokenLines(std::string_view subtitles);

/// Returns the text between Project Gutenberg's START and END lines, or nothing if the book has neither.
std::optional<std::string> withoutLicence(std::string_view book);

}  // namespace lexiscope

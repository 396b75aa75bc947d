#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lexiscope::jinja {

struct Lexeme {
    enum class Kind { Name, Number, Text, Sign };
    Kind kind;
    std::string text;  ///< A quoted text is given without its quotes and escapes.
};

/// A stretch of plain text, a {{ value }} or a {% statement %}.
struct Tag {
    enum class Kind { Text, Value, Statement };
    Kind kind;
    std::string text;
    std::vector<Lexeme> lexemes;
};

/// Splits a template into tags. It drops comments, and the white space that Jinja drops with the options that
/// transformers sets: trim_blocks and lstrip_blocks.
std::vector<Tag> splitTags(std::string_view source);

}  // namespace lexiscope::jinja

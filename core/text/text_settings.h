#pragma once

#include <string>
#include <string_view>

#include "core/base/settings.h"

namespace lexiscope {

/// The settings that turn text into tokens. They belong to a run, so its queries are read as its corpus was.
Declaration textDeclaration();
/// The same, for models that can also learn pieces of words.
Declaration pieceDeclaration();

/// The same, for models that read whole words and keep punctuation.
Declaration wordDeclaration();

/// `given`, plus the corpus's own defaults and those that the chosen tokeniser implies.
Json withTextDefaults(Json given, const Json& corpusDefaults);

struct TextSettings {
    enum class Tokenizer { Words, Whitespace, Chars, Bpe, WordPiece };
    enum class Documents { File, Paragraph, Line };

    explicit TextSettings(const Settings& settings);
    /// The text settings among `given`, with defaults for the rest.
    static TextSettings from(const Json& given, const Json& corpusDefaults = Json::object());

    /// The form in which a token is stored, and so in which a query word is looked up.
    std::string normalise(std::string_view token) const;
    bool keepsSpaces() const { return tokenizer == Tokenizer::Chars || tokenizer == Tokenizer::Bpe; }
    bool operator==(const TextSettings&) const = default;

    Tokenizer tokenizer;
    bool foldCase;
    bool keepPunctuation;
    bool linesAreSentences;
    Documents documents;
    bool tidy;  ///< Only ever with the tokeniser `words`, or for the sentences of `wordpiece`.
    bool stripAccents;
};

}  // namespace lexiscope

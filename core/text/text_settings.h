#pragma once

#include <string>
#include <string_view>

#include "core/base/settings.h"

namespace lexiscope {

/// Declares the settings that turn text into tokens. A run keeps them, so that queries are tokenised like its corpus.
Declaration textDeclaration();
/// Declares the text settings of models that can also learn a subword tokeniser.
Declaration pieceDeclaration();

/// Declares the text settings of models that read whole words and keep punctuation.
Declaration wordDeclaration();

/// Returns `given`, completed by the corpus's defaults and by those that the chosen tokeniser implies.
Json withTextDefaults(Json given, const Json& corpusDefaults);

struct TextSettings {
    enum class Tokenizer { Words, Whitespace, Chars, Bpe, WordPiece };
    enum class Documents { File, Paragraph, Line };

    explicit TextSettings(const Settings& settings);
    /// Reads the text settings among `given`, with defaults for the rest.
    static TextSettings from(const Json& given, const Json& corpusDefaults = Json::object());

    /// Returns the form in which a token is stored, and in which a query word is looked up.
    std::string normalise(std::string_view token) const;
    bool keepsSpaces() const { return tokenizer == Tokenizer::Chars || tokenizer == Tokenizer::Bpe; }
    bool operator==(const TextSettings&) const = default;

    Tokenizer tokenizer;
    bool foldCase;
    bool keepPunctuation;
    bool linesAreSentences;
    Documents documents;
    bool tidy;  ///< Applies only to the `words` tokeniser, and to sentence splitting for `wordpiece`.
    bool stripAccents;
};

}  // namespace lexiscope

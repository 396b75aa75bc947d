#pragma once

#include <string_view>
#include <vector>

#include "core/base/progress.h"
#include "core/text/text_settings.h"
#include "core/text/word_list.h"

namespace lexiscope {

// Symbols that the `words` and `whitespace` tokenisers keep whole.
constexpr std::string_view unknownSymbol = "<unk>";
constexpr std::string_view startSymbol = "<s>";
constexpr std::string_view endSymbol = "</s>";

/// A token's bytes in the original text.
struct ByteSpan {
    uint32_t begin;
    uint32_t end;
};

/// A text as numbers. Types are numbered by falling count, so a vocabulary is the types below some number.
struct TokenizedText {
    Vocabulary types;
    std::vector<WordId> tokens;
    std::vector<uint32_t> sentenceEnds;  ///< In tokens. No sentence is empty.
    std::vector<uint32_t> documentEnds;  ///< In sentences.
    std::vector<ByteSpan> places;        ///< One for each token, if asked for.
    Warnings warnings;

    /// Gives the text its types, and renumbers its tokens from their places in `words`.
    void numberByCount(const WordList& words);
    /// The tokens as `words` numbers them; one it lacks becomes `words.size()`.
    std::vector<WordId> numberedBy(const WordList& words) const;
    /// The text with each token replaced by its type's pieces. It has no types yet.
    TokenizedText inPieces(const std::vector<std::vector<WordId>>& piecesOf) const;
    /// The tokens in [begin, end) as a text of their own, with its own types and counts.
    TokenizedText slice(size_t begin, size_t end) const;
};

enum class Spans { Drop, Keep };

/// For `bpe` and `wordpiece` the tokens are still whole words, which a vocabulary of pieces then splits.
TokenizedText tokenize(std::string_view text, const TextSettings& settings, Spans places = Spans::Drop,
                       const Progress& progress = {});

/// The tokens of a typed text, in the forms in which they are stored.
std::vector<std::string> tokensOf(std::string_view text, const TextSettings& settings);

}  // namespace lexiscope

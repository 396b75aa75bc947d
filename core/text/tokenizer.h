#pragma once

#include <string_view>
#include <vector>

#include "core/base/mapped_containers.h"
#include "core/base/progress.h"
#include "core/text/text_settings.h"
#include "core/text/word_list.h"

namespace lexiscope {

// Special tokens, which the `words` and `whitespace` tokenisers never split.
constexpr std::string_view unknownSymbol = "<unk>";
constexpr std::string_view startSymbol = "<s>";
constexpr std::string_view endSymbol = "</s>";

/// The bytes [begin, end) of a token in the original text.
struct ByteSpan {
    uint32_t begin;
    uint32_t end;
};

/// A text as token ids. Ids are in order of descending count, so the first n types are the n most frequent.
struct TokenizedText {
    Vocabulary types;
    MappedVector<WordId> tokens;
    MappedVector<uint32_t> sentenceEnds;  ///< Offsets into `tokens`. No sentence is empty.
    MappedVector<uint32_t> documentEnds;  ///< Offsets into `sentenceEnds`.
    MappedVector<ByteSpan> spans;         ///< One for each token with Spans::Keep; otherwise empty.
    Warnings warnings;

    /// Fills `types` and renumbers the tokens by descending count. On entry, the tokens are ids in `words`.
    void numberByCount(const WordList& words);
    /// Returns the tokens as ids in `words`. A missing word gets the id `words.size()`.
    MappedVector<WordId> numberedBy(const WordList& words) const;
    /// Returns the text with each token t replaced by the subword ids `piecesOf[t]`. The result's `types` is empty.
    TokenizedText inPieces(const std::vector<std::vector<WordId>>& piecesOf) const;
    /// Returns the tokens in [begin, end) as a separate text, with its own types and counts.
    TokenizedText slice(size_t begin, size_t end) const;
};

enum class Spans { Drop, Keep };

/// For `bpe` and `wordpiece` this only pre-tokenises: a subword tokeniser splits the resulting words afterwards.
TokenizedText tokenize(std::string_view text, const TextSettings& settings, Spans spans = Spans::Drop,
                       const Progress& progress = {});

/// Returns the normalised tokens of a text that the user typed.
std::vector<std::string> tokensOf(std::string_view text, const TextSettings& settings);

}  // namespace lexiscope

#pragma once

#include <algorithm>

#include "core/text/byte_pairs.h"
#include "core/text/encoding.h"
#include "core/text/word_pieces.h"

namespace lexiscope {

/// A subword tokeniser's configuration, apart from vocabulary and merges. A special token that it lacks is "".
struct PieceRules {
    /// An added token, which is matched before the text is split into words.
    struct Added {
        std::string text;
        bool takesSpaceBefore = false;
        bool takesSpaceAfter = false;
        bool normalised = false;  ///< Whether it is matched after lower-casing and accent stripping.
        bool special = true;      ///< True for a special token such as [SEP], false for an added word.
    };

    bool bytes = false;  ///< True for byte-level BPE, false for WordPiece.
    WordRules words;
    bool prefixSpace = false;
    std::vector<Added> added;
    std::string unknown;
    std::string mask;
    std::string first;      ///< The token before a text, such as [CLS].
    std::string separator;  ///< The token after each text, such as [SEP].
    bool doubleSeparator = false;
    std::string opening = "<|endoftext|>";  ///< The BOS token of a causal model that has no `first`.
    std::string padding;

    bool isAdded(std::string_view token) const { return std::ranges::count(added, token, &Added::text) > 0; }
};

/// A subword tokeniser with a fixed vocabulary: the BPE of GPT-2 and RoBERTa, or the WordPiece of BERT.
class PieceTokenizer {
public:
    PieceTokenizer(Vocabulary pieces, PieceRules rules, BytePairs pairs = {});
    /// Learns a WordPiece vocabulary, which starts with BERT's five special tokens.
    static PieceTokenizer learn(const TokenizedText& text, const Settings& settings, const Progress& progress = {});

    const Vocabulary& vocabulary() const { return pieces_; }
    const PieceRules& rules() const { return rules_; }
    const BytePairs& pairs() const { return pairs_; }
    std::optional<WordId> idOf(const std::string& name) const {
        return name.empty() ? std::nullopt : pieces_.words.find(name);
    }
    /// Returns the word's id if the word is a single known token.
    std::optional<WordId> wholeWord(std::string_view word) const;

    /// Returns the token ids of a text, without adding special tokens.
    std::vector<WordId> ids(std::string_view text) const;
    /// Encodes a text, or a pair unless `second` is blank, with special tokens. The longer text is truncated first.
    Encoding read(std::string_view text, std::string_view second = {}, size_t limit = SIZE_MAX) const;
    // The two stages of read(). If `spans` is given, it receives the bytes of each token's word, and added tokens are
    // treated as plain text.
    std::vector<Encoding::Token> tokens(std::string_view text, std::vector<ByteSpan>* spans = nullptr) const;
    Encoding framed(std::vector<Encoding::Token> text, std::vector<Encoding::Token> second, size_t limit) const;
    /// Maps a corpus to this vocabulary's ids and leaves `types` empty. Added tokens are treated as plain text, but
    /// <unk> becomes the unknown token.
    TokenizedText number(const TokenizedText& words) const;
    /// Splits a corpus into subword tokens, which become its types.
    TokenizedText split(const TokenizedText& words) const;

    /// Returns a hash that is equal for tokenisers with the same set of tokens.
    uint64_t fingerprint() const;

private:
    using AddedTokens = std::vector<std::pair<PieceRules::Added, WordId>>;
    using Visit = std::function<void(WordId piece, bool continues)>;
    void scan(std::string_view text, const Visit& visit) const;
    /// Visits each token of `added` that occurs in the text, and passes the text between them to `between`.
    void scanAdded(std::string_view text, const AddedTokens& added, const Visit& visit,
                   const std::function<void(std::string_view)>& between) const;
    /// Tokenises a text without matching special tokens or adding a prefix space.
    void scanPlain(std::string_view text, const Visit& visit) const;
    /// Returns the text with a leading space if the rules ask for one.
    std::string prefixed(std::string_view text) const;
    Encoding::Token token(WordId piece, bool continues = false) const;

    Vocabulary pieces_;
    PieceRules rules_;
    BytePairs pairs_;
    // The added tokens with their ids, longest first. One list is matched in the raw text, one in the normalised text.
    AddedTokens asWritten_;
    AddedTokens normalised_;
};

}  // namespace lexiscope

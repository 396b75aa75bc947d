#pragma once

#include <algorithm>
#include <memory>

#include "core/text/byte_pairs.h"
#include "core/text/encoding.h"
#include "core/text/word_pieces.h"

namespace lexiscope {

/// What an instruction-tuned model needs to hold a conversation.
struct ChatRules {
    std::string source;         ///< The chat template in Jinja, which is empty for a base model.
    std::string bos;            ///< The template's bos_token.
    std::string eos;            ///< The template's eos_token.
    std::vector<WordId> stops;  ///< Any further tokens that end the model's turn.
};

/// A subword tokeniser's configuration, apart from vocabulary and merges. A special token that it lacks is "".
struct PieceRules {
    /// An added token, which is matched before the text is split into words.
    struct Added {
        std::string text;
        bool takesSpaceBefore = false;
        bool takesSpaceAfter = false;
        bool normalised = false;  ///< Whether it is matched in the normalised text.
        bool special = true;      ///< True for a special token such as [SEP], false for an added word.
        std::string shown = {};   ///< Its name in the vocabulary, if its text is white space and so cannot be seen.

        const std::string& name() const { return shown.empty() ? text : shown; }
    };

    bool bytes = false;  ///< True for byte-level BPE.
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

    /// True for BPE over characters and for Unigram, whose tokens have "▁" for a space.
    bool sentencePiece = false;
    std::vector<double> scores;  ///< The log-probabilities of a Unigram model's tokens.
    /// The "normalizer" and "pre_tokenizer" of tokenizer.json, as JSON. Both are empty for WordPiece and for GPT-2's
    /// BPE.
    std::string normaliser;
    std::string preTokenizer;
    bool byteFallback = false;  ///< Whether an unknown character becomes tokens such as <0xE2>, one for each byte.
    bool fuseUnknown = false;   ///< Whether unknown characters in a row become one token.
    bool ignoreMerges = false;  ///< Whether a word that is in the vocabulary is one token, whatever the merges make.
    ChatRules chat;

    bool isWordPiece() const { return !bytes && !sentencePiece; }
    /// Returns "bpe", "wordpiece" or "unigram".
    std::string kind() const { return isWordPiece() ? "wordpiece" : scores.empty() ? "bpe" : "unigram"; }
    bool isAdded(std::string_view token) const { return std::ranges::count(added, token, &Added::text) > 0; }
};

/// A subword tokeniser with a fixed vocabulary: GPT-2's byte-level BPE, BERT's WordPiece, or SentencePiece's BPE or
/// Unigram. It cuts out the added tokens, normalises the rest, splits it into words, and splits each word into tokens.
class PieceTokenizer {
public:
    /// A word of a text as the subword model receives it. `whole` is set if it is one token without being split.
    struct Word {
        std::string text;
        std::optional<WordId> whole;
    };

    /// Throws, with a clause such as "its normaliser … is not supported", if the rules cannot be followed.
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

    /// Returns the text that a token stands for. A WordPiece token is returned as it is named.
    std::string spelling(WordId piece) const;
    /// Whether the token is an added token that marks structure and is no part of a text, such as <|im_start|>.
    bool isSpecial(WordId piece) const;
    std::vector<Word> words(std::string_view text) const;

    /// Returns the token ids of a text, without adding special tokens.
    std::vector<WordId> ids(std::string_view text) const;
    /// Encodes a text, or a pair unless `second` is blank, with special tokens. The longer text is truncated first.
    Encoding read(std::string_view text, std::string_view second = {}, size_t limit = SIZE_MAX) const;
    // The two stages of read(). If `spans` is given, it receives the bytes of each token's word, and special tokens are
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
    struct Stages;

    Encoding::Token token(WordId piece, bool continues = false) const;
    std::vector<Encoding::Token> tokensWithSpans(std::string_view text, std::vector<ByteSpan>& spans) const;

    /// Where a text lies. A space is put before the first two kinds, if the rules ask for one.
    enum class Place { Start, AfterAddedToken, Within };
    /// Receives a word, its offset in the normalised text, and its id if it is an added token.
    using VisitWord = std::function<void(std::string_view word, ptrdiff_t begin, std::optional<WordId> added)>;
    /// Receives a token and the part of the word that it covers. For WordPiece and bytes, that is the whole word.
    using Visit = std::function<void(WordId piece, bool continues, std::string_view part)>;

    std::string normalised(std::string_view text) const;
    void eachWord(std::string_view typed, const VisitWord& visit) const;
    /// Splits a normalised text, without matching special tokens.
    void eachPlainWord(std::string_view text, Place place, const VisitWord& visit) const;
    void splitWord(std::string_view word, std::optional<WordId> added, const Visit& visit) const;
    void splitBytes(std::string_view word, const Visit& visit) const;
    void splitCharacters(std::string_view word, const Visit& visit) const;

    Vocabulary pieces_;
    PieceRules rules_;
    BytePairs pairs_;
    std::shared_ptr<const Stages> stages_;
};

}  // namespace lexiscope

#pragma once

#include "core/text/byte_pairs.h"
#include "core/text/encoding.h"
#include "core/text/word_pieces.h"

namespace lexiscope {

/// All that a tokeniser knows beside its vocabulary and merges. A token that it lacks has an empty name.
struct PieceRules {
    /// Is matched before the text is cut into words.
    struct Added {
        std::string text;
        bool takesSpaceBefore = false;
        bool takesSpaceAfter = false;
        bool normalised = false;  ///< If so, case and accents count only as far as they do in other words.
        bool special = true;      ///< A mark such as [SEP], and not a word that was added to the vocabulary.
    };

    bool bytes = false;  ///< Byte pairs, or else word pieces.
    WordRules words;
    bool prefixSpace = false;
    std::vector<Added> added;
    std::string unknown;
    std::string mask;
    std::string first;      ///< Stands before a text.
    std::string separator;  ///< Stands after each text.
    bool doubleSeparator = false;
    std::string opening = "<|endoftext|>";  ///< Starts a text for a causal model that has no `first`.
    std::string padding;
};

/// A fixed vocabulary of pieces, and the way in which text becomes them: GPT-2's, BERT's or RoBERTa's.
class PieceTokenizer {
public:
    PieceTokenizer(Vocabulary pieces, PieceRules rules, BytePairs pairs = {});
    /// Learns word pieces, and adds BERT's five special tokens before them.
    static PieceTokenizer learn(const TokenizedText& text, const Settings& settings, const Progress& progress = {});

    const Vocabulary& vocabulary() const { return pieces_; }
    const PieceRules& rules() const { return rules_; }
    const BytePairs& pairs() const { return pairs_; }
    std::optional<WordId> idOf(const std::string& name) const {
        return name.empty() ? std::nullopt : pieces_.words.find(name);
    }
    /// The piece that is a whole word by itself.
    std::optional<WordId> wholeWord(std::string_view word) const;

    /// Without the tokens that stand around a text.
    std::vector<WordId> ids(std::string_view text) const;
    /// A second text that is blank is no text. Over the limit, the longer text loses its end.
    Encoding read(std::string_view text, std::string_view second = {}, size_t limit = SIZE_MAX) const;
    // The two stages of that. `places` receives the bytes of each token's word; added tokens are then plain text.
    std::vector<Encoding::Token> tokens(std::string_view text, std::vector<ByteSpan>* places = nullptr) const;
    Encoding framed(std::vector<Encoding::Token> text, std::vector<Encoding::Token> second, size_t limit) const;
    /// A corpus in ids, without types. Added tokens are plain text there, but <unk> is the unknown one.
    TokenizedText number(const TokenizedText& words) const;
    /// A corpus in pieces, under their names.
    TokenizedText split(const TokenizedText& words) const;

    /// Equal for tokenisers with the same pieces.
    uint64_t fingerprint() const;

private:
    using Visit = std::function<void(WordId piece, bool continues)>;
    void scan(std::string_view text, const Visit& visit) const;
    /// Visits those of `added` that the text has, and gives what lies between them to `between`.
    void scanAdded(std::string_view text, const std::vector<std::pair<PieceRules::Added, WordId>>& added,
                   const Visit& visit, const std::function<void(std::string_view)>& between) const;
    /// For text without special tokens. No space is put before it.
    void scanPlain(std::string_view text, const Visit& visit) const;
    /// The text with the space that the rules put before it.
    std::string prefixed(std::string_view text) const;
    Encoding::Token token(WordId piece, bool continues = false) const;

    Vocabulary pieces_;
    PieceRules rules_;
    BytePairs pairs_;
    // The added tokens and their ids, the longest first: those that are matched in the text as it is written, and in
    // its normalised form.
    std::vector<std::pair<PieceRules::Added, WordId>> asWritten_;
    std::vector<std::pair<PieceRules::Added, WordId>> normalised_;
};

}  // namespace lexiscope

#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/text/piece_tokenizer.h"

namespace lexiscope {

/// Declares the settings of every language model, so that runs on one corpus share tokens, vocabulary and split.
Declaration languageModelDeclaration();

/// Returns a minimum count of 1 for a text that contains <unk>, since its vocabulary has been chosen already.
Json languageModelDefaults(const TokenizedText& text);

/// Text as a language model scores it: every token is predicted once. The tokens include </s> but not <s>.
struct LmText {
    MappedVector<WordId> tokens;
    MappedVector<uint32_t> sentenceEnds;  ///< Tokens after the last end form an unfinished sentence.
    std::vector<uint32_t> unknownAt;      ///< The positions of out-of-vocabulary words.

    /// Returns the tokens of the same sentence that precede a position.
    std::span<const WordId> sentenceBefore(size_t position) const;
};

/// Whether a token is punctuation that takes no space before it.
bool closesPhrase(std::string_view token);

/// A language model's vocabulary, together with the tokeniser that maps text to it.
class Lexicon {
public:
    Lexicon(Vocabulary symbols, const TextSettings& text, bool bos, BytePairs pairs = {});
    /// Wraps a pretrained model's tokeniser, which reads raw text without splitting it into sentences.
    explicit Lexicon(PieceTokenizer importedTokenizer);
    /// Chooses the vocabulary from the training text, as the settings say.
    static Lexicon build(const TokenizedText& train, const Settings& settings);
    /// Rebuilds the lexicon of a run from its stored vocabulary.
    static Lexicon restore(Vocabulary symbols, const Settings& settings, WordList merges = {});

    const Vocabulary& vocabulary() const { return symbols_; }
    const TextSettings& textSettings() const { return text_; }
    size_t size() const { return symbols_.size(); }
    std::optional<WordId> unknown() const { return unknown_; }
    std::optional<WordId> end() const { return end_; }
    /// Returns null unless the tokeniser is BPE.
    const BytePairs* bytePairs() const { return text_.tokenizer == TextSettings::Tokenizer::Bpe ? &pairs_ : nullptr; }
    /// Returns null unless the tokeniser came with a pretrained model.
    const PieceTokenizer* importedTokenizer() const { return imported_ ? pieces_.get() : nullptr; }
    bool hasBos() const { return hasBos_; }
    /// Returns the token that a network reads as BOS, or in place of an empty text.
    std::optional<WordId> opening() const;
    /// Whether a network reads no BOS token, and so does not predict the first token of a text.
    bool readsNoBos() const { return imported_ && !pieces_->idOf(pieces_->rules().first); }

    // Two ids beyond the vocabulary: <s>, and an unknown word where there is no <unk>.
    WordId start() const { return size(); }
    WordId outside() const { return size() + 1; }
    std::string_view name(WordId token) const;

    /// Ends each sentence with </s> if the vocabulary has it. Any <s> or </s> written in the text is dropped.
    LmText encode(const TokenizedText& text) const;
    /// With `open`, the last sentence gets no </s>. `written` receives each token before any replacement by <unk>.
    LmText encode(std::string_view text, bool open, std::vector<std::string>* written = nullptr) const;
    LmText encodeCorpus(std::string_view text, const Progress& progress) const;
    /// Encodes a text for a network, with BOS but no final </s>, truncated to `limit` tokens. `second` is appended.
    Encoding read(std::string_view first, std::string_view second, size_t limit) const;
    /// Returns the text that a token stands for.
    std::string spelling(WordId token) const;
    /// Returns the number of bytes that the tokens spell, or 0 if tokenisation was lossy.
    size_t bytesOf(const LmText& text) const;
    /// Returns the space, if any, that precedes a token when text is detokenised.
    std::string_view separatorBefore(WordId token) const;

    /// Returns a hash that is equal for lexicons whose models have comparable perplexities.
    uint64_t fingerprint() const;
    /// Returns a summary such as "10,000 symbols, counting <unk> and </s>".
    std::string describe() const;

private:
    TokenizedText inSymbols(const TokenizedText& text) const;
    LmText number(const TokenizedText& text) const;
    bool continuesWord(WordId token) const;

    Vocabulary symbols_;
    BytePairs pairs_;
    TextSettings text_;
    bool hasBos_;
    std::optional<WordId> unknown_;
    std::optional<WordId> end_;
    std::shared_ptr<const PieceTokenizer> pieces_;  ///< Set for WordPiece and for a pretrained model.
    bool imported_ = false;
};

}  // namespace lexiscope

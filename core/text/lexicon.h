#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/text/piece_tokenizer.h"

namespace lexiscope {

/// The settings that every language model has, so that runs on one corpus share their tokens, vocabulary and split.
Declaration languageModelDeclaration();

/// A text that already has <unk> in it has had its vocabulary chosen, so all of its words are kept.
Json languageModelDefaults(const TokenizedText& text);

/// Text as a language model scores it: every token is predicted once. End marks are among them; start marks are not.
struct LmText {
    std::vector<WordId> tokens;
    std::vector<uint32_t> sentenceEnds;  ///< Tokens after the last of these are a sentence that is still open.
    std::vector<uint32_t> unknownAt;     ///< The places of words that are not in the vocabulary.

    /// The tokens of the same sentence that come before a place.
    std::span<const WordId> sentenceBefore(size_t place) const;
};

/// Whether a token is punctuation that takes no space before it.
bool closesPhrase(std::string_view token);

/// The symbols that a language model predicts, and how text becomes them.
class Lexicon {
public:
    Lexicon(Vocabulary symbols, const TextSettings& text, bool bos, BytePairs pairs = {});
    /// That of a published model, which reads text exactly as it is and knows no sentences.
    explicit Lexicon(PieceTokenizer importedTokenizer);
    /// Chooses the vocabulary from the training text, as the settings say.
    static Lexicon build(const TokenizedText& train, const Settings& settings);
    /// The lexicon of a run whose vocabulary was stored.
    static Lexicon restore(Vocabulary symbols, const Settings& settings, WordList merges = {});

    const Vocabulary& vocabulary() const { return symbols_; }
    const TextSettings& textSettings() const { return text_; }
    size_t size() const { return symbols_.size(); }
    std::optional<WordId> unknown() const { return unknown_; }
    std::optional<WordId> end() const { return end_; }
    /// Null unless its symbols are pieces.
    const BytePairs* bytePairs() const { return text_.tokenizer == TextSettings::Tokenizer::Bpe ? &pairs_ : nullptr; }
    /// Null unless it is that of a published model.
    const PieceTokenizer* importedTokenizer() const { return imported_ ? pieces_.get() : nullptr; }
    bool hasBos() const { return hasBos_; }
    /// What a network reads before a text, or in place of an empty one.
    std::optional<WordId> opening() const;
    /// If so, a network reads nothing before a text, and so does not predict its first token.
    bool readsNoBos() const { return imported_ && !pieces_->idOf(pieces_->rules().first); }

    // Two numbers beyond the vocabulary: the start mark, and an unknown word where there is no <unk>.
    WordId start() const { return size(); }
    WordId outside() const { return size() + 1; }
    std::string_view name(WordId token) const;

    /// Sentence marks that are written in the text are dropped, since they are added here.
    LmText encode(const TokenizedText& text) const;
    /// With `open`, the last sentence has no end. `written` receives each token as the text has it.
    LmText encode(std::string_view text, bool open, std::vector<std::string>* written = nullptr) const;
    LmText encodeCorpus(std::string_view text, const Progress& progress) const;
    /// An open text, after any opening mark. A second text simply goes on from the first.
    Encoding read(std::string_view first, std::string_view second, size_t limit) const;
    /// The text that a token stands for.
    std::string spelling(WordId token) const;
    /// The size of the lines that these tokens spell, or 0 if tokenising lost some of them.
    size_t bytesOf(const LmText& text) const;
    /// What to put before a token when it is written out after another.
    std::string_view separatorBefore(WordId token) const;

    /// Equal for lexicons whose models score the same events.
    uint64_t fingerprint() const;
    /// "10,000 symbols, counting <unk> and </s>"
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
    std::shared_ptr<const PieceTokenizer> pieces_;  ///< For word pieces, and for a published model.
    bool imported_ = false;
};

}  // namespace lexiscope

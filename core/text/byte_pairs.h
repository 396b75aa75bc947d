#pragma once

// Byte-pair encoding (BPE; Sennrich, Haddow and Birch 2016) over bytes, as in GPT-2 (Radford et al. 2019): start from
// single bytes, and repeatedly merge the most frequent pair of adjacent tokens. Any text can be encoded losslessly.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/tokenizer.h"

namespace lexiscope {

/// The character that stands for a space in a token's name, as in SentencePiece.
constexpr std::string_view spaceName = "▁";

/// GPT-2's pre-tokenisation: splits a line into runs of letters, digits or punctuation, each with the space before it.
/// No merge crosses the boundary of a run.
void splitBeforeMerging(std::string_view line, const std::function<void(std::string_view)>& visit);

/// Returns a token's bytes in readable form: "▁" for a space, and "<0xE2>" for a control character or a partial
/// character. pieceBytes() is the inverse.
std::string pieceName(std::string_view bytes);
std::string pieceBytes(std::string_view name);

Setting mergesSetting();

class BytePairs {
public:
    /// The subword tokens of a word after one merge.
    struct Stage {
        size_t rank;  ///< The merge's rank from 1, or 0 before any merge.
        std::string_view made;
        std::vector<std::string_view> pieces;
    };

    /// What a word is split into before any merge. SentencePiece's BPE starts from characters.
    enum class Alphabet { Bytes, Characters };

    BytePairs() = default;
    /// Restores a tokeniser from the result of merges().
    explicit BytePairs(WordList merges) : merges_(std::move(merges)) {}
    /// Learns up to `merges` merges, stopping early once no pair occurs twice.
    static BytePairs learn(const Vocabulary& words, size_t merges, const Progress& progress = {});

    void addMerge(std::string_view left, std::string_view right);
    const WordList& merges() const { return merges_; }
    /// Returns the left and right token of a merge. `rank` counts from 0.
    std::pair<std::string_view, std::string_view> merge(size_t rank) const;
    /// Returns the names of the 256 bytes and of the token that each merge makes.
    std::vector<std::string> pieceNames() const;

    /// Splits a word into subword tokens, which are views into `word`. `stages` receives the result of each merge.
    std::vector<std::string_view> split(std::string_view word, std::vector<Stage>* stages = nullptr,
                                        Alphabet alphabet = Alphabet::Bytes) const;
    /// Returns the text with each word replaced by its subword tokens, named as by pieceName().
    TokenizedText split(const TokenizedText& words) const;

private:
    WordList merges_;  ///< By rank: the left bytes, 0xFF (which never occurs in UTF-8), and the right bytes.
};

}  // namespace lexiscope

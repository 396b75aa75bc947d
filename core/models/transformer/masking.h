#pragma once

#include "core/base/random.h"
#include "core/models/transformer/bert_network.h"
#include "core/text/piece_tokenizer.h"

namespace lexiscope::neural {

/// --objective, --mask-rate, --mask-share and --random-share
Declaration maskingDeclaration();
/// Whether every token that it is to predict stays in sight.
bool isUnmasked(const Settings& settings);

/// Passages with some tokens hidden, and the answers.
struct MaskedBatch : BertBatch {
    nn::Indices positions;  ///< The rows of the chosen tokens.
    nn::Indices targets;
    nn::Indices next;  ///< For each pair, a BertNetwork::Next.
};

/// Makes BERT's examples from a text. The tokeniser must be one that PieceTokenizer::learn made.
class Masker {
public:
    /// Throws if the shares add up to more than 1.
    Masker(const PieceTokenizer& tokenizer, const TokenizedText& words, const Settings& settings);

    /// The sentences with which an example can start.
    size_t size() const { return starts_.size(); }
    /// Of an example, roughly.
    size_t meanLength() const;
    void add(size_t example, Random random, MaskedBatch& batch) const;

private:
    struct Sentence {
        size_t begin;
        size_t end;
        size_t document;
    };

    std::span<const WordId> tokensOf(size_t sentence) const;
    size_t randomSentence(size_t sentence, Random& random) const;
    void mask(size_t firstRow, Random& random, MaskedBatch& batch) const;

    std::vector<WordId> tokens_;
    std::vector<Sentence> sentences_;  ///< One that is too long is several.
    std::vector<uint32_t> starts_;
    WordId first_;
    WordId separator_;
    WordId mask_;
    WordId ordinary_;  ///< The special tokens come before this one.
    size_t vocabulary_;
    size_t context_;
    bool pairs_;
    double rate_;
    double maskShare_;
    double randomShare_;
};

}  // namespace lexiscope::neural
